// Package chat sends one prompt to a chat API, once.
package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strings"
	"time"
)

// Settings are the operator's.
type Settings struct {
	// Provider and URL may each be empty, and then follow from the other.
	Provider, URL string
	Model         string
	// KeyFile holds the key. If it is empty, the provider's usual variable may.
	KeyFile string
	// Fields are added to each request, over the provider's. One that is nil is left out.
	Fields map[string]any
	// Timeout bounds a request, from its start to the end of its answer.
	Timeout time.Duration
}

// Client talks to one model.
type Client struct {
	Settings
	provider provider
	send     func(ctx context.Context, prompt string, fields map[string]any) (Reply, error)
}

// Reply is what a model answered. A reply that failed still has its tokens.
type Reply struct {
	Text                      string
	InputTokens, OutputTokens int64
}

// New checks the settings and finds the key. It sends nothing.
func New(s Settings) (*Client, error) {
	if s.Model == "" || s.Provider+s.URL == "" {
		return nil, errors.New("a rewriter needs --rewriter-model, and --rewriter-url or --rewriter-provider")
	}
	var err error
	if s.Provider, err = findProvider(s.Provider, s.URL); err != nil {
		return nil, err
	}
	c := &Client{Settings: s, provider: providers[s.Provider]}
	u, err := c.provider.baseURL(s.URL)
	if err != nil {
		return nil, err
	}
	key, err := c.provider.key(u, s.KeyFile)
	if err != nil {
		return nil, err
	}
	for _, field := range []string{"seed", "n", "stream", "messages", "model"} {
		if s.Fields[field] != nil {
			return nil, fmt.Errorf("--rewriter-body cannot set %q: each rewrite is an independent reply to a request of its own", field)
		}
	}

	c.URL = u.String()
	if c.provider.anthropic {
		c.send = newAnthropic(c.Settings, key)
	} else {
		c.send = newOpenAI(c.Settings, key)
	}
	return c, nil
}

// baseURL takes an address as people copy it: with or without the path of the call.
func (p provider) baseURL(address string) (*url.URL, error) {
	u, err := url.Parse(cmp.Or(address, p.url))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery != "" {
		// It is not quoted, since it may hold a key.
		return nil, errors.New("--rewriter-url must be like http://127.0.0.1:8000/v1, with no password or query")
	}
	path := strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions")
	if p.anthropic {
		path = strings.TrimSuffix(strings.TrimSuffix(path, "/messages"), "/v1")
	} else if usual, _ := url.Parse(cmp.Or(p.url, "/v1")); path == "" {
		path = strings.TrimRight(usual.Path, "/")
	}
	u.Path = path + "/"
	return u, nil
}

// Complete asks for a reply of at most the given number of tokens. Its error is an *Error, or that of ctx.
func (c *Client) Complete(ctx context.Context, prompt string, tokens int) (reply Reply, err error) {
	if c.provider.thinks {
		const thoughtTokens = 4096
		tokens += thoughtTokens
	}
	fields := map[string]any{c.provider.limitField: tokens}
	maps.Copy(fields, c.provider.fields)
	maps.Copy(fields, c.Fields)
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })

	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	limited, end := c.observe(limited)
	defer func() { end(reply, err) }()
	reply, err = c.send(limited, prompt, fields)
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case limited.Err() != nil:
		return reply, &Error{Kind: Unavailable, Final: true, message: fmt.Sprintf("the chat API gave no whole answer within %v", c.Timeout)}
	}
	return reply, classify(err)
}
