package reports

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/render/table"
)

// commentFile holds the verdict of a run against another commit, as WriteMarkdown gives it.
const commentFile = "comment.md"

// GitHub takes 65,536 characters in a comment. The parts' limits, with that of
// three tables, leave room for the words between them. No character is less than a byte.
const (
	regressionsBytes = 14_000
	commandsBytes    = 3_000
	notesBytes       = 6_000
	tableBytes       = 12_000
	// maxTextRunes keeps one name or message from taking a whole part.
	maxTextRunes = 400
)

// WriteMarkdown writes the verdict as a comment on a pull request, or a job summary. It opens with
// a line for each cell that regressed and the command that repeats it, and folds the rest away.
// It leaves out the last rows of what would not fit in a comment on GitHub.
func (v *Verdict) WriteMarkdown(w io.Writer) error {
	r := v.result
	style := lineStyle{name: codeSpan, text: commentText}
	bullets := func(lines []string) []string {
		return lists.Map(lines, func(line string) string { return "- " + line })
	}
	var blocks []string
	if lines := regressionLines(r, style); len(lines) > 0 {
		blocks = append(blocks, fitted(bullets(lines), regressionsBytes, "regression"), "To repeat it:", codeBlock([]string{v.repeat}))
	} else {
		blocks = append(blocks, passLine(r, style))
	}
	blocks = append(blocks, "<details>\n<summary>gcbench compare. "+headline(r)+"</summary>")
	notes := lists.Map(comparisonNotes(r), style.text)
	for _, warning := range r.Warnings {
		notes = append(notes, "**Warning:** "+style.text(warning)+".")
	}
	blocks = append(blocks, fitted(bullets(notes), notesBytes, "note"))
	if t := siteTable(r); t.Rows() > 0 {
		blocks = append(blocks, commentTable(t), sitesLegend)
	}
	if commands := diffCommands(r, "."); len(commands) > 0 {
		blocks = append(blocks, "To compare the profiles, in the run folder:", codeBlock(commands))
	}
	blocks = append(blocks, lists.Map(changeTables(r), commentTable)...)
	_, err := io.WriteString(w, strings.Join(append(blocks, changesLegend, "</details>\n"), "\n\n"))
	return err
}

// writeComment writes the verdict of a run with two sides, or why it has none.
func (r *report) writeComment(w io.Writer) error {
	verdict, err := newVerdict(nil, r.Run, nil)
	if err != nil {
		_, err = io.WriteString(w, "gcbench has no verdict: "+commentText(err.Error())+".\n")
		return err
	}
	return verdict.WriteMarkdown(w)
}

func commentText(text string) string { return unlinked(escape.Markdown(shortened(text, maxTextRunes))) }

func commentTable(t *table.Table) string {
	rows := strings.Split(strings.TrimSuffix(unlinked(t.Markdown()), "\n"), "\n")
	return "### " + t.Title + "\n\n" + fitted(rows, tableBytes, "row")
}

// fitting returns the first lines that fit in that many bytes.
func fitting(lines []string, maxBytes int) []string {
	for i, line := range lines {
		maxBytes -= len(line) + 1
		if maxBytes < 0 {
			return lines[:i]
		}
	}
	return lines
}

// fitted joins the lines that fit, and says how many do not.
func fitted(lines []string, maxBytes int, noun string) string {
	kept := fitting(lines, maxBytes)
	text := strings.Join(kept, "\n")
	if left := len(lines) - len(kept); left > 0 {
		text += "\n\nThere is no room for " + units.Count(left, "more "+noun) + "; `--format text` gives them all."
	}
	return text
}

func shortened(text string, maxRunes int) string {
	if runes := []rune(text); len(runes) > maxRunes {
		return string(runes[:maxRunes]) + "…"
	}
	return text
}

// unlinked keeps GitHub from making a mention, a reference, a link or an emoji of escaped text.
// It finds those after it has undone the escapes, so it takes a space of no width to stop it.
func unlinked(markdown string) string {
	starts := regexp.MustCompile(`(?i)(@|#|\bgh-|\bwww|:)([\w./+]|\\_)`)
	return starts.ReplaceAllStringFunc(markdown, func(match string) string {
		parts := starts.FindStringSubmatch(match)
		if parts[1] == ":" && strings.ContainsAny(parts[2], "0123456789") {
			return match // a file's line, which people copy
		}
		return parts[1] + "&#8203;" + parts[2]
	})
}

// fence returns a run of backticks that text does not hold.
func fence(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}

// codeSpan writes text as code, in which nothing is markup.
func codeSpan(text string) string {
	text = shortened(strings.ReplaceAll(escape.Terminal(text), "\n", " "), maxTextRunes)
	ticks := fence(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func codeBlock(commands []string) string {
	kept := fitting(commands, commandsBytes)
	text := strings.Join(kept, "\n")
	if len(kept) < len(commands) {
		text = strings.Join(append(slices.Clip(kept), "# There is no room for "+units.Count(len(commands)-len(kept), "command")+"."), "\n")
	}
	ticks := fence(text, 3)
	if len(ticks) > maxTextRunes {
		return "There is no room for the command."
	}
	return ticks + "sh\n" + text + "\n" + ticks
}
