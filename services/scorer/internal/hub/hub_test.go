package hub

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/inktrace/inktrace/internal/fixture"
)

const commit = "0123456789abcdef0123456789abcdef01234567"

var (
	weights     = bytes.Repeat([]byte("0123456789"), 30_000)
	weightsHash = fmt.Sprintf("%x", sha256.Sum256(weights))
)

// fakeHub answers as Hugging Face does: small files itself, and large ones by a redirect to another host.
type fakeHub struct {
	repository string // its folder in the cache
	deliver    func(http.ResponseWriter, *http.Request)

	mu        sync.Mutex
	requests  int
	downloads []string // the Range of each request for the weights
}

func newFakeHub(t *testing.T) *fakeHub {
	home := t.TempDir()
	h := &fakeHub{repository: filepath.Join(home, "hub", "models--owner--name"), deliver: deliver}
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token went to another host")
		}
		h.mu.Lock()
		h.downloads = append(h.downloads, r.Header.Get("Range"))
		h.mu.Unlock()
		h.deliver(w, r)
	}))
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		h.requests++
		h.mu.Unlock()
		w.Header().Set("X-Repo-Commit", commit)
		switch file := path.Base(r.URL.Path); {
		case r.Header.Get("Authorization") != "Bearer secret":
			w.WriteHeader(http.StatusUnauthorized)
		case file == "config":
			w.Header().Set("Etag", `W/"ce013625030ba8dba906f756967f9e9ca394464a"`) // git's name for these bytes
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader("hello\n"))
		case file == "weights":
			w.Header().Set("X-Linked-Etag", `"`+weightsHash+`"`)
			w.Header().Set("X-Linked-Size", fmt.Sprint(len(weights)))
			http.Redirect(w, r, storage.URL, http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(storage.Close)
	t.Cleanup(hub.Close)
	for name, value := range map[string]string{
		"HF_HOME": home, "HF_ENDPOINT": hub.URL, "HF_TOKEN": "secret", "HF_HUB_CACHE": "", "HF_HUB_OFFLINE": "", "HF_HUB_DOWNLOAD_TIMEOUT": "",
	} {
		t.Setenv(name, value)
	}
	return h
}

func deliver(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(weights))
}

func find(t *testing.T, repair bool) (Folder, error) {
	folder, err := Find(t.Context(), Request{Model: "owner/name", Files: []string{"config"}, Repair: repair})
	if err == nil {
		err = folder.FetchIfAny(t.Context(), "extra")
	}
	if err == nil {
		err = folder.Fetch(t.Context(), "weights")
	}
	return folder, err
}

// expect checks that the model arrives whole, after exactly these requests for its weights.
func (h *fakeHub) expect(t *testing.T, repair bool, downloads ...string) {
	t.Helper()
	folder, err := find(t, repair)
	if err != nil {
		t.Error(err)
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if folder.Dir != filepath.Join(h.repository, "snapshots", commit) || !bytes.Equal(fixture.Must(os.ReadFile(folder.Path("weights"))), weights) {
		t.Errorf("the weights in %s are wrong", folder.Dir)
	}
	if !slices.Equal(h.downloads, downloads) {
		t.Errorf("got downloads %q, want %q", h.downloads, downloads)
	}
}

func (h *fakeHub) leavePartial(content []byte) {
	fixture.Write(filepath.Join(h.repository, "blobs", weightsHash+".incomplete"), content)
}

func TestAModelOnDiskNeedsNoNetwork(t *testing.T) {
	h := newFakeHub(t)
	h.expect(t, false, "")
	requests := h.requests
	h.expect(t, false, "")
	h.expect(t, true, "")
	if ref := fixture.Must(os.ReadFile(filepath.Join(h.repository, "refs", "main"))); h.requests != requests || string(ref) != commit {
		t.Errorf("made %d more requests, and main is %q", h.requests-requests, ref)
	}
}

func TestStartingTogetherDownloadsOnce(t *testing.T) {
	h := newFakeHub(t)
	var starts sync.WaitGroup
	for range 4 {
		starts.Go(func() { h.expect(t, false, "") })
	}
	starts.Wait()
}

func TestDownloadsResume(t *testing.T) {
	t.Run("after an earlier run", func(t *testing.T) {
		h := newFakeHub(t)
		h.leavePartial(weights[:1000])
		h.expect(t, false, "bytes=1000-")
	})
	t.Run("afresh, if that run left rubbish", func(t *testing.T) {
		h := newFakeHub(t)
		h.leavePartial([]byte("rubbish"))
		h.expect(t, false, "bytes=7-", "")
	})
	t.Run("from the start, if the server ignores ranges", func(t *testing.T) {
		h := newFakeHub(t)
		h.leavePartial(weights[:1003])
		h.deliver = func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(weights) }
		h.expect(t, false, "bytes=1003-")
	})
	t.Run("after the connection stalls", func(t *testing.T) {
		h := newFakeHub(t)
		t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "2")
		h.deliver = func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Range") != "" {
				deliver(w, r)
				return
			}
			_, _ = w.Write(weights[:100_000])
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
		h.expect(t, false, "", "bytes=100000-")
	})
}

func TestAWrongDownloadIsNeverUsed(t *testing.T) {
	h := newFakeHub(t)
	h.deliver = func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, len(weights))) }
	if _, err := find(t, false); err == nil || !strings.Contains(err.Error(), "weights: it is damaged") {
		t.Errorf("got %v", err)
	}
	h.deliver = deliver
	h.expect(t, false, "", "")
}

func TestRepairReplacesADamagedFile(t *testing.T) {
	h := newFakeHub(t)
	folder := fixture.Must(find(t, false))
	fixture.Write(folder.Path("weights"), weights[1:])
	if err := folder.Verify("weights"); err == nil || !strings.Contains(folder.Blame("weights", err).Error(), "inktrace pull") {
		t.Errorf("got %v", err)
	}
	h.expect(t, true, "", "")
}

func TestNoModelAndNoWayToGetIt(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, test := range []struct{ name, value, says string }{
		{"HF_HUB_OFFLINE", "true", "HF_HUB_OFFLINE"}, {"HF_ENDPOINT", gone.URL, "refused"}, {"HF_TOKEN", "wrong", "HF_TOKEN"},
	} {
		h := newFakeHub(t)
		t.Setenv(test.name, test.value)
		_, err := find(t, false)
		for _, want := range []string{test.says, "inktrace pull", "--model"} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want it to say %q", err, want)
			}
		}
		if test.name == "HF_HUB_OFFLINE" && h.requests > 0 {
			t.Error("made a request while offline")
		}
	}
}

func TestANameCannotLeaveTheCache(t *testing.T) {
	h := newFakeHub(t)
	for _, name := range []string{"../missing", "owner/name@../x", "name", "./owner/name"} {
		if _, err := Find(t.Context(), Request{Model: name, Files: []string{"config"}}); err == nil || h.requests > 0 {
			t.Errorf("%q gave %v after %d requests", name, err, h.requests)
		}
	}
}
