// Package schema builds JSON Schemas, with a function for each kind of value
// that yamldoc reads. It is a leaf, and knows no one format.
package schema

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/gcbench/gcbench/internal/base/textfile"
)

// draft is the last one that YAML editors support in full.
const draft = "http://json-schema.org/draft-07/schema#"

// Schema holds the keywords that gcbench's formats need.
type Schema struct {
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

	Items    *Schema `json:"items,omitempty"`
	MinItems int     `json:"minItems,omitempty"`
	MaxItems int     `json:"maxItems,omitempty"`

	Required      []string            `json:"required,omitempty"`
	Dependencies  map[string][]string `json:"dependencies,omitempty"`
	Properties    Fields              `json:"properties,omitempty"`
	PropertyNames *Schema             `json:"propertyNames,omitempty"`
	MinProperties int                 `json:"minProperties,omitempty"`
	MaxProperties int                 `json:"maxProperties,omitempty"`
	// AdditionalProperties is false, or a *Schema.
	AdditionalProperties any `json:"additionalProperties,omitempty"`

	AnyOf []*Schema `json:"anyOf,omitempty"`
	AllOf []*Schema `json:"allOf,omitempty"`
	Not   *Schema   `json:"not,omitempty"`
	If    *Schema   `json:"if,omitempty"`
	Then  *Schema   `json:"then,omitempty"`
	Else  *Schema   `json:"else,omitempty"`

	Definitions Fields `json:"definitions,omitempty"`

	// hint is what no keyword can say, such as the range of a size. Doc adds it to the description.
	hint string
}

// Fields are schemas by name.
type Fields map[string]*Schema

type types []string

func (t types) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

// Doc returns a copy of s with the text that an editor shows for it.
func (s *Schema) Doc(text string) *Schema {
	described := *s
	described.Description = text
	if s.hint != "" {
		described.Description += " " + s.hint
	}
	return &described
}

// Write writes s as a whole document.
func (s *Schema) Write(w io.Writer, title string) error {
	document := *s
	document.Draft, document.Title = draft, title
	return textfile.WriteJSON(w, &document)
}

// Object is a map with no keys but those that its loader takes. It panics
// unless fields describes exactly those, so that the two cannot drift apart.
func Object(keys []string, fields Fields, required ...string) *Schema {
	if described := slices.Sorted(maps.Keys(fields)); !slices.Equal(described, slices.Sorted(slices.Values(keys))) {
		panic(fmt.Sprintf("the schema describes the keys %v, but the loader takes %v", described, keys))
	}
	return &Schema{Type: types{"object"}, Properties: fields, Required: required, AdditionalProperties: false}
}

// With returns the fields of both.
func (f Fields) With(more Fields) Fields {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

// Table is a map whose keys the user chooses. With keys nil, any will do.
func Table(keys, values *Schema) *Schema {
	return &Schema{Type: types{"object"}, PropertyNames: keys, AdditionalProperties: values}
}

// Has is any map with that key.
func Has(key string) *Schema { return &Schema{Type: types{"object"}, Required: []string{key}} }

// AnyOf is a value of any of those forms.
func AnyOf(forms ...*Schema) *Schema { return &Schema{AnyOf: forms} }

// Ref stands for one of the document's definitions. It is wrapped, since a $ref hides its siblings.
func Ref(name string) *Schema { return &Schema{AllOf: []*Schema{{Ref: "#/definitions/" + name}}} }

// List is a list that is not empty, or one item written bare.
func List(item *Schema, maxItems int) *Schema {
	return AnyOf(item, &Schema{Type: types{"array"}, Items: item, MinItems: 1, MaxItems: maxItems})
}
