package schema

import (
	"encoding/json"
	"io"

	"github.com/gcbench/gcbench/internal/base/textfile"
)

// draft is the last one that YAML editors support in full.
const draft = "http://json-schema.org/draft-07/schema#"

// JSON is a JSON Schema, with the keywords that gcbench's formats need.
type JSON struct {
	Draft       string `json:"$schema,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Ref         string `json:"$ref,omitempty"`
	Type        types  `json:"type,omitempty"`

	Enum             []string    `json:"enum,omitempty"`
	Pattern          string      `json:"pattern,omitempty"`
	MinLength        int         `json:"minLength,omitempty"`
	MaxLength        int         `json:"maxLength,omitempty"`
	Minimum          json.Number `json:"minimum,omitempty"`
	ExclusiveMinimum json.Number `json:"exclusiveMinimum,omitempty"`
	Maximum          json.Number `json:"maximum,omitempty"`

	Items    *JSON `json:"items,omitempty"`
	MinItems int   `json:"minItems,omitempty"`
	MaxItems int   `json:"maxItems,omitempty"`

	Required      []string            `json:"required,omitempty"`
	Dependencies  map[string][]string `json:"dependencies,omitempty"`
	Properties    Fields              `json:"properties,omitempty"`
	PropertyNames *JSON               `json:"propertyNames,omitempty"`
	MinProperties int                 `json:"minProperties,omitempty"`
	MaxProperties int                 `json:"maxProperties,omitempty"`
	// AdditionalProperties is false, or a *JSON.
	AdditionalProperties any `json:"additionalProperties,omitempty"`

	AnyOf []*JSON `json:"anyOf,omitempty"`
	AllOf []*JSON `json:"allOf,omitempty"`
	Not   *JSON   `json:"not,omitempty"`
	If    *JSON   `json:"if,omitempty"`
	Then  *JSON   `json:"then,omitempty"`
	Else  *JSON   `json:"else,omitempty"`

	Definitions Fields `json:"definitions,omitempty"`
}

// Fields are schemas by name.
type Fields map[string]*JSON

type types []string

func (t types) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

// Write writes s as a whole document.
func (s *JSON) Write(w io.Writer, title string) error {
	document := *s
	document.Draft, document.Title = draft, title
	return textfile.WriteJSON(w, &document)
}

// Table is a map whose keys the user chooses. With keys nil, any will do.
func Table(keys, values *JSON) *JSON {
	return &JSON{Type: types{"object"}, PropertyNames: keys, AdditionalProperties: values}
}

// Has is any map with that key.
func Has(key string) *JSON { return &JSON{Type: types{"object"}, Required: []string{key}} }

// AnyOf is a value of any of those forms.
func AnyOf(forms ...*JSON) *JSON { return &JSON{AnyOf: forms} }

// Ref stands for one of the document's definitions. It is wrapped, since a $ref hides its siblings.
func Ref(name string) *JSON { return &JSON{AllOf: []*JSON{{Ref: "#/definitions/" + name}}} }

// ListOf is a list that is not empty, or one item written bare.
func ListOf(item *JSON, maxItems int) *JSON {
	return AnyOf(item, &JSON{Type: types{"array"}, Items: item, MinItems: 1, MaxItems: maxItems})
}

// Matching is text that the pattern matches as a whole.
func Matching(pattern string) *JSON {
	return &JSON{Type: types{"string"}, Pattern: "^(" + pattern + ")$"}
}

// Negative is a number below 0, which as text begins with a hyphen.
func Negative() *JSON { return &JSON{Type: types{"number"}, Maximum: "-0.000000001"} }

// AnyText is any single value, since the loader reads 42 and true as text where it wants text.
func AnyText() *JSON { return &JSON{Type: types{"string", "number", "boolean"}} }

// Filled is text that is not empty.
func Filled() *JSON { return &JSON{Type: AnyText().Type, MinLength: 1} }

// Null is a key with no value.
func Null() *JSON { return &JSON{Type: types{"null"}} }

// Enum is one of those words.
func Enum(words ...string) *JSON { return &JSON{Enum: words} }

// HasWord is any map with that word under that key.
func HasWord(key, word string) *JSON {
	return &JSON{Type: types{"object"}, Required: []string{key}, Properties: Fields{key: Enum(word)}}
}

func (s *JSON) between(least, most string) {
	s.Minimum, s.Maximum = json.Number(least), json.Number(most)
}
