package serving

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/inktrace/inktrace/internal/wire"
)

// leastKeyLength keeps out keys that could be guessed.
const leastKeyLength = 16

// Keys are the API keys in a file, which may change while the server runs.
type Keys struct {
	// Keys are found by their hashes, so the time that a search takes says nothing about them.
	known *watched[map[[sha256.Size]byte]*key]
}

type key struct {
	name      string
	perMinute int
	pace      *rate.Limiter
}

// ReadKeys reads a file with a line for each key: KEY, NAME KEY, or NAME KEY RATE.
// perMinute is the rate of a key that has none. 0 is no limit.
func ReadKeys(path string, perMinute int) (*Keys, error) {
	known, err := watchFiles(func(contents [][]byte) (map[[sha256.Size]byte]*key, error) {
		return parseKeys(string(contents[0]), perMinute)
	}, path)
	if err != nil {
		return nil, fmt.Errorf("cannot use --api-keys-file: %w", err)
	}
	return &Keys{known}, nil
}

func parseKeys(content string, perMinute int) (map[[sha256.Size]byte]*key, error) {
	keys, number := map[[sha256.Size]byte]*key{}, 0
	for line := range strings.Lines(strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(content)) {
		number++
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		if len(fields) == 1 {
			fields = []string{fmt.Sprint("line-", number), fields[0]}
		}
		k := &key{name: fields[0], pace: rate.NewLimiter(rate.Inf, 0)}
		var err error
		k.perMinute, err = strconv.Atoi(append(fields, strconv.Itoa(perMinute))[2])
		if err != nil || k.perMinute < 0 || len(fields) > 3 || len(fields[1]) < leastKeyLength {
			return nil, fmt.Errorf("line %d must be KEY, NAME KEY or NAME KEY RATE, with a key of %d characters or more", number, leastKeyLength)
		}
		if k.perMinute > 0 {
			k.pace = rate.NewLimiter(rate.Limit(k.perMinute)/60, cmp.Or(k.perMinute/6, 1)) // ten seconds' worth may come at once
		}
		keys[sha256.Sum256([]byte(fields[1]))] = k
	}
	if len(keys) == 0 {
		return nil, errors.New("it holds no key")
	}
	return keys, nil
}

var errNoKey = wire.Errorf(wire.Unauthenticated, "this server needs a valid API key, as the header `authorization: Bearer KEY`")

// find returns the key in an authorization header. If no key is asked for, it is nil.
func (k *Keys) find(header string) (*key, error) {
	if k == nil {
		return nil, nil
	}
	scheme, secret, _ := strings.Cut(header, " ")
	found := k.known.get()[sha256.Sum256([]byte(strings.TrimSpace(secret)))]
	if found == nil || !strings.EqualFold(scheme, "bearer") {
		return nil, errNoKey
	}
	return found, nil
}

// take spends one call of the key's rate, or says when there will be one.
func (k *key) take() error {
	if k.pace.Allow() {
		return nil
	}
	return k.refusal(time.Duration((1 - k.pace.Tokens()) / float64(k.pace.Limit()) * float64(time.Second)))
}

func (k *key) refusal(wait time.Duration) error {
	return wire.RetryErrorf(wire.RateLimited, wait, "this key is at its limit of %d texts a minute", k.perMinute)
}
