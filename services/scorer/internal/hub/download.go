package hub

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// fetch puts a file into the cache: a blob named by its hash, and a link to it
// in the folder. Its lock is the one that huggingface_hub takes.
func (r repository) fetch(ctx context.Context, folder Folder, file string) error {
	remote, err := r.describe(ctx, folder.Revision, file)
	if err != nil {
		return err
	}
	link, blob := folder.Path(file), r.path("blobs", remote.hash)
	lock := flock.New(filepath.Join(r.cache, ".locks", r.cacheName(), remote.hash+".lock"))
	if err := errors.Join(makeParent(link), makeParent(blob), makeParent(lock.Path())); err != nil {
		return err
	}
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()

	if verify(link, remote.hash) == nil {
		return nil // another process fetched it while this one waited
	}
	if verify(blob, remote.hash) != nil {
		if err := r.download(ctx, blob, file, remote); err != nil {
			return err
		}
	}
	_ = os.Remove(link) // a damaged file, if any
	if target, err := filepath.Rel(filepath.Dir(link), blob); err != nil || os.Symlink(target, link) != nil {
		return os.Rename(blob, link) // Windows allows links only in developer mode
	}
	return nil
}

// download fills blob, which appears only once it matches its hash.
func (r repository) download(ctx context.Context, blob, file string, remote remoteFile) error {
	partial := blob + ".incomplete"
	// What an earlier run left may be wrong, so it gets one fresh start.
	for mayRestart := exists(partial); ; mayRestart = false {
		for {
			received, err := r.resume(ctx, partial, file, remote)
			if err == nil {
				break
			}
			if received <= 0 || ctx.Err() != nil {
				return err
			}
		}
		err := verify(partial, remote.hash)
		if err == nil {
			return os.Rename(partial, blob)
		}
		if removeErr := os.Remove(partial); removeErr != nil || !mayRestart {
			return errors.Join(err, removeErr)
		}
	}
}

// resume appends to partial what it lacks, and returns by how much it grew.
func (r repository) resume(ctx context.Context, partial, file string, remote remoteFile) (received int64, err error) {
	out, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE, 0o666) // the cache is shared, and umask decides
	if err != nil {
		return 0, err
	}
	defer func() { err = cmp.Or(err, out.Close()) }()
	had, err := out.Seek(0, io.SeekEnd)
	if err != nil || had >= remote.size {
		return 0, err
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(r.patience, func() { cancel(errors.New("the download stalled")) })
	defer watchdog.Stop()
	response, err := r.send(ctx, http.MethodGet, remote.commit, file, had)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()

	done := had
	if response.StatusCode != http.StatusPartialContent {
		done = 0 // the server ignored the range
	}
	for done < remote.size && err == nil {
		const step = 64 << 10
		var n int64
		n, err = io.CopyN(io.NewOffsetWriter(out, done), response.Body, min(step, remote.size-done))
		done += n
		watchdog.Reset(r.patience)
		if r.Progress != nil {
			r.Progress(file, done, remote.size)
		}
	}
	return done - had, err
}
