package fetch

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// Progress says where to show a download. The zero Progress shows nothing.
type Progress struct {
	Name string
	To   io.Writer // A terminal gets a bar, and anything else a line now and then.
}

// firstLineAt keeps small downloads quiet. Each later line waits for twice as much.
const firstLineAt = 8 << 20

// copy moves a body of size bytes, or of -1 if that is not known.
func (p Progress) copy(file io.Writer, body io.Reader, size int64) error {
	if terminal, ok := p.To.(*os.File); ok && term.IsTerminal(int(terminal.Fd())) {
		bars := mpb.New(mpb.WithOutput(terminal))
		defer bars.Wait()
		bar := bars.AddBar(size, mpb.PrependDecorators(decor.Name(p.Name)), mpb.AppendDecorators(decor.CountersKibiByte("% .1f / % .1f")))
		defer bar.Abort(false)
		body, p.To = bar.ProxyReader(body), nil
	}
	var total string
	if size > 0 {
		total = fmt.Sprintf(" of % d", decor.SizeB1024(size))
	}
	for done, next := int64(0), int64(firstLineAt); ; done, next = next, 2*next {
		if _, err := io.CopyN(file, body, next-done); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if p.To != nil {
			fmt.Fprintf(p.To, "Downloading %s: % d%s\n", p.Name, decor.SizeB1024(next), total)
		}
	}
}
