package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

var errNotFound = errors.New("the hub has no such model, revision or file")

// remoteFile is what the hub says about a file.
type remoteFile struct {
	commit, hash string
	size         int64
}

// describe asks the hub for a file's hash and size.
func (r repository) describe(ctx context.Context, revision, file string) (remoteFile, error) {
	ctx, cancel := context.WithTimeout(ctx, r.patience)
	defer cancel()
	response, err := r.send(ctx, http.MethodHead, revision, file, 0)
	if err != nil {
		return remoteFile{}, err
	}
	defer response.Body.Close()
	header := response.Header
	remote := remoteFile{
		commit: header.Get("X-Repo-Commit"),
		hash:   strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag")), "W/"), `"`),
	}
	remote.size, err = strconv.ParseInt(cmp.Or(header.Get("X-Linked-Size"), header.Get("Content-Length")), 10, 64)
	if err != nil || !commitPattern.MatchString(remote.commit) || !hashPattern.MatchString(remote.hash) {
		return remoteFile{}, errors.New("the server gave no commit, hash and size, so it is not a Hugging Face hub (check HF_ENDPOINT)")
	}
	return remote, nil
}

// send requests a file from the given offset on.
func (r repository) send(ctx context.Context, method, revision, file string, offset int64) (*http.Response, error) {
	if r.offline {
		return nil, errors.New("HF_HUB_OFFLINE is set")
	}
	request, err := http.NewRequestWithContext(ctx, method, fmt.Sprintf("%s/%s/resolve/%s/%s", r.endpoint, r.name, revision, file), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity") // so that sizes and offsets are the file's
	if r.token != "" {
		request.Header.Set("Authorization", "Bearer "+r.token)
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}

	response, err := (&http.Client{CheckRedirect: checkRedirect}).Do(request)
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return nil, urlErr.Err // the address may be a signed one
	}
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return response, err
	}
	response.Body.Close()
	switch response.StatusCode {
	case http.StatusNotFound:
		return nil, errNotFound
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("the hub answered %s (check the name; a private or gated model needs HF_TOKEN)", response.Status)
	}
	return nil, fmt.Errorf("the hub answered %s", response.Status)
}

// checkRedirect deals with the hub sending large files to another host. That
// host does not get the token, and the hub's own answer is the one that describes the file.
func checkRedirect(request *http.Request, via []*http.Request) error {
	const mostRedirects = 10
	switch {
	case len(via) >= mostRedirects:
		return errors.New("too many redirects")
	case request.URL.Host == via[0].URL.Host:
		return nil
	case request.Method == http.MethodHead:
		return http.ErrUseLastResponse
	}
	request.Header.Del("Authorization")
	return nil
}
