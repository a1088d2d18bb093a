package fetch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"

	"github.com/trestle-dev/trestle/internal/disk"
)

const (
	maxDocumentSize = 16 << 20
	maxFileSize     = 2 << 30
)

// Document downloads a small file. It also returns the URL that answered, against which links in the file resolve.
func Document(ctx context.Context, target *url.URL, token string) (data []byte, base *url.URL, err error) {
	err = get(ctx, target, token, requestRetries(), func(response *http.Response) (err error) {
		base = response.Request.URL
		data, err = io.ReadAll(Limit(response.Body, Display(target), maxDocumentSize))
		return err
	})
	return data, base, err
}

// JSON is Document for the answers of a registry or a mirror.
func JSON(ctx context.Context, target *url.URL, token string, into any) (base *url.URL, err error) {
	data, base, err := Document(ctx, target, token)
	if errors.As(err, new(authError)) {
		return nil, fmt.Errorf("%w; check the host's token, in a TF_TOKEN_ variable or from `tofu login`", err)
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return nil, fmt.Errorf("%s did not answer with the JSON that the protocol asks for: %w", Display(target), err)
	}
	return base, nil
}

// File saves a download at path. The file may be on any host, so no token is sent.
func File(ctx context.Context, target *url.URL, path string, progress Progress) error {
	retries := numberFromEnv("TF_PROVIDER_DOWNLOAD_RETRY", requestRetries())
	return get(ctx, target, "", retries, func(response *http.Response) error {
		if response.ContentLength > maxFileSize {
			return disk.TooLarge(Display(target), maxFileSize)
		}
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		body := Limit(response.Body, Display(target), maxFileSize)
		return errors.Join(progress.copy(file, body, response.ContentLength), file.Close())
	})
}

// Limit returns a reader that fails if r has more than size bytes. An io.LimitReader would cut it short in silence.
func Limit(r io.Reader, name string, size int64) io.Reader {
	return &limited{r, size, disk.TooLarge(name, size)}
}

type limited struct {
	from     io.Reader
	room     int64
	overflow error
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.from.Read(p)
	l.room -= int64(n)
	if l.room < 0 {
		return 0, l.overflow
	}
	return n, err
}
