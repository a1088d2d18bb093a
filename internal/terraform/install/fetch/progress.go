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

// firstLineAt keeps small downloads quiet. Lines come at 8 MiB, 16 MiB, 32 MiB and so on.
const firstLineAt = 8 << 20

// copy copies a body to a file and shows the progress. The size is -1 if it is not known.
func (p Progress) copy(file io.Writer, body io.Reader, size int64) error {
	if terminal, ok := p.To.(*os.File); ok && term.IsTerminal(int(terminal.Fd())) {
		return p.copyWithBar(file, body, size)
	}
	var total string
	if size > 0 {
		total = fmt.Sprintf(" of % d", decor.SizeB1024(size))
	}
	var done int64
	for next := int64(firstLineAt); ; next *= 2 {
		_, err := io.CopyN(file, body, next-done)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		done = next
		if p.To != nil {
			fmt.Fprintf(p.To, "Downloading %s: % d%s\n", p.Name, decor.SizeB1024(done), total)
		}
	}
}

func (p Progress) copyWithBar(file io.Writer, body io.Reader, size int64) error {
	bars := mpb.New(mpb.WithOutput(p.To))
	defer bars.Wait()
	bar := bars.AddBar(size,
		mpb.PrependDecorators(decor.Name(p.Name)),
		mpb.AppendDecorators(decor.CountersKibiByte("% .1f / % .1f")),
	)
	defer bar.Abort(false)
	_, err := io.Copy(file, bar.ProxyReader(body))
	return err
}
