package upstream

import (
	"bytes"
	"io"
)

// maxLine is the longest line of a provider's output that is passed on in one piece.
const maxLine = 16 << 20

// wholeLines holds back the end of what is written to it until that line is complete.
//
// A provider's output arrives in pieces of a fixed size. Secrets are taken
// out of each message by itself, so one that lay across two pieces would be missed.
type wholeLines struct {
	to      io.Writer
	partial []byte
}

func (w *wholeLines) Write(p []byte) (int, error) {
	end := bytes.LastIndexByte(p, '\n') + 1
	if end == 0 && len(w.partial) < maxLine {
		w.partial = append(w.partial, p...)
		return len(p), nil
	}
	_, err := w.to.Write(append(w.partial, p[:end]...))
	w.partial = bytes.Clone(p[end:])
	return len(p), err
}
