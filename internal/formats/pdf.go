package formats

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/inktrace/inktrace/internal/wire"
)

// What reading one PDF may take.
const (
	pdfMemory   = 512 << 20
	pdfPageTime = 10 * time.Second
	mostPages   = 10_000
)

// pdfReaders run PDFium as WebAssembly, which needs no cgo, and reaches no file. It
// is compiled when the first PDF comes, and the result is cached for later runs.
var pdfReaders = sync.OnceValues(func() (pdfium.Pool, error) {
	const wasmPage = 64 << 10
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(pdfMemory / wasmPage).WithCloseOnContextDone(true)
	if dir, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "inktrace", "pdfium")); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal: 2, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
})

func pdfText(ctx context.Context, content []byte) (string, error) {
	pool, err := pdfReaders()
	if err != nil {
		return "", err
	}
	reader, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return "", err
	}
	work, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(work, func() { _ = reader.Kill() }) // which also frees it
	watchdog := time.AfterFunc(pdfPageTime, stop)
	defer watchdog.Stop()

	pages, err := readPages(reader, content, func() { watchdog.Reset(pdfPageTime) })
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case work.Err() != nil:
		return "", fmt.Errorf("a page of it takes more than %v to read", pdfPageTime)
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return "", errEncrypted
	case wire.ReasonOf(err) == wire.TextTooLong:
		return "", err
	case err != nil:
		return "", fmt.Errorf("it is damaged, is not a PDF file, or takes more than %d MiB to read", pdfMemory>>20)
	}
	return layOut(pages)
}

func readPages(reader pdfium.Pdfium, content []byte, progress func()) (pages [][]line, err error) {
	opened, err := reader.OpenDocument(&requests.OpenDocument{File: &content})
	if err != nil {
		return nil, err
	}
	count, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, err
	}
	size := 0
	for index := range count.PageCount {
		if size > wire.MaxTextBytes || count.PageCount > mostPages {
			return nil, wire.Errorf(wire.TextTooLong, "it has more than %d pages or %d MiB of text; split it", mostPages, wire.MaxTextBytes>>20)
		}
		page, err := reader.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: index}}})
		if err != nil {
			return nil, err
		}
		lines, err := readPage(reader, page.TextPage)
		_, closeErr := reader.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: page.TextPage})
		if err := errors.Join(err, closeErr); err != nil {
			return nil, err
		}
		for _, l := range lines {
			size += len(l.text)
		}
		pages = append(pages, lines)
		progress()
	}
	return pages, nil
}

// readPage returns a page's lines, in the order in which they were written.
func readPage(reader pdfium.Pdfium, page references.FPDF_TEXTPAGE) (lines []line, err error) {
	const endingHyphen = 2 // PDFium's mark for one at the end of a line, after which it puts no line break
	count, err := reader.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: page})
	if err != nil {
		return nil, err
	}
	var current line
	var units []uint16
	for index := range count.Count + 1 {
		r := '\n'
		if index < count.Count {
			character, err := reader.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: page, Index: index})
			if err != nil {
				return nil, err
			}
			r = rune(character.Unicode)
		}
		switch {
		case len(units) > 0 && (r == '\n' || r == endingHyphen):
			current.text, current.hyphen = string(utf16.Decode(units)), r == endingHyphen
			lines, units = append(lines, current), nil
		case unicode.IsControl(r) && r != '\t', len(units) == 0 && unicode.IsSpace(r):
		case len(units) == 0:
			origin, err := reader.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: page, Index: index})
			if err != nil {
				return nil, err
			}
			current.y = origin.Y
			fallthrough
		default:
			if units = append(units, uint16(r)); r > 0xffff {
				units = utf16.AppendRune(units[:len(units)-1], r)
			}
		}
	}
	return lines, nil
}
