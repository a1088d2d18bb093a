package wire

import "strings"

const warning = 2

// IsWarning reports whether d lets the operation go on.
func (d *Diagnostic) IsWarning() bool { return d.GetSeverity() == warning }

// Text joins the summary and the detail.
func (d *Diagnostic) Text() string {
	summary := strings.TrimSpace(d.GetSummary())
	detail := strings.TrimSpace(strings.ToValidUTF8(string(d.GetDetail()), "\uFFFD"))
	if summary == "" || detail == "" {
		return summary + detail
	}
	return summary + ": " + detail
}
