package native

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"github.com/natefinch/atomic"

	"github.com/inktrace/inktrace/internal/kernel"
	"github.com/inktrace/inktrace/services/scorer/internal/checkpoint"
)

// packVersion must rise whenever packing changes.
const packVersion = 2

// packCache is the file that keeps a model's packed weights between runs: the
// weights, a stamp of what they were made from, and a checksum of the weights.
// It can always be made again, so any fault in it only means packing anew.
type packCache struct {
	path  string
	stamp [sha256.Size]byte
}

func newPackCache(dir string, source *checkpoint.Checkpoint) (packCache, error) {
	place, stamp, err := source.Identity()
	return packCache{
		path:  filepath.Join(dir, fmt.Sprintf("%.12x.packed", sha256.Sum256([]byte(kernel.Name()+place)))),
		stamp: sha256.Sum256(fmt.Append(nil, packVersion, stamp)),
	}, err
}

func (c packCache) trailer(packed []byte) []byte {
	return binary.LittleEndian.AppendUint32(c.stamp[:], crc32.Checksum(packed, crc32.MakeTable(crc32.Castagnoli)))
}

// open maps the file if it holds size bytes of sound weights, and returns nil otherwise.
func (c packCache) open(size int) mmap.MMap {
	file, err := os.Open(c.path)
	if err != nil {
		return nil
	}
	defer file.Close()
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil
	}
	if len(mapped) < size || !bytes.Equal(mapped[size:], c.trailer(mapped[:size])) {
		_ = mapped.Unmap()
		return nil
	}
	return mapped
}

func (c packCache) save(packed []byte) error {
	if err := os.MkdirAll(filepath.Dir(c.path), 0o750); err != nil {
		return err
	}
	return atomic.WriteFile(c.path, io.MultiReader(bytes.NewReader(packed), bytes.NewReader(c.trailer(packed))))
}

// floats views data as values in this machine's byte order.
func floats(data []byte) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/4)
}
