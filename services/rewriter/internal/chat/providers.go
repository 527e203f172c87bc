package chat

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/inktrace/inktrace/internal/wire"
)

// provider is what sets one chat API apart from the others.
type provider struct {
	// anthropic is set for the Messages API. The rest speak OpenAI's Chat Completions.
	anthropic bool
	// url is where it is, unless the operator says otherwise.
	url string
	// hosts are the provider's own. A provider with none is a server that the operator runs.
	hosts []string
	// keyVariable usually holds its key.
	keyVariable string
	// limitField is the name of the limit on generated tokens.
	limitField string
	// thinks is set if thinking cannot be turned off for all its models, and counts towards that limit.
	thinks bool
	// fields turn thinking off.
	fields map[string]any
}

// compatible is the provider for an address that no other claims.
const compatible = "compatible"

var noThinking = map[string]any{"chat_template_kwargs": map[string]any{"enable_thinking": false}}

var providers = map[string]provider{
	compatible: {limitField: "max_tokens"},
	"openai": {
		url: "https://api.openai.com/v1", hosts: []string{"api.openai.com", "eu.api.openai.com", "us.api.openai.com"},
		keyVariable: "OPENAI_API_KEY", limitField: "max_completion_tokens", thinks: true,
	},
	"anthropic": {
		anthropic: true, url: "https://api.anthropic.com", hosts: []string{"api.anthropic.com"},
		keyVariable: "ANTHROPIC_API_KEY", limitField: "max_tokens", thinks: true,
	},
	"deepseek": {
		url: "https://api.deepseek.com", hosts: []string{"api.deepseek.com"},
		keyVariable: "DEEPSEEK_API_KEY", limitField: "max_tokens", fields: map[string]any{"thinking": map[string]any{"type": "disabled"}},
	},
	"gemini": {
		url: "https://generativelanguage.googleapis.com/v1beta/openai/", hosts: []string{"generativelanguage.googleapis.com"},
		keyVariable: "GEMINI_API_KEY", limitField: "max_tokens", thinks: true,
	},
	"dashscope": {
		url:         "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
		hosts:       []string{"dashscope-intl.aliyuncs.com", "dashscope-us.aliyuncs.com", "dashscope.aliyuncs.com"},
		keyVariable: "DASHSCOPE_API_KEY", limitField: "max_tokens", fields: map[string]any{"enable_thinking": false},
	},
	"ollama": {
		url: "http://127.0.0.1:11434/v1", hosts: []string{"ollama.com"},
		keyVariable: "OLLAMA_API_KEY", limitField: "max_tokens", fields: map[string]any{"reasoning_effort": "none"},
	},
	"vllm":         {url: "http://127.0.0.1:8000/v1", keyVariable: "VLLM_API_KEY", limitField: "max_tokens", fields: noThinking},
	"llama-server": {url: "http://127.0.0.1:8080/v1", keyVariable: "LLAMA_API_KEY", limitField: "max_tokens", fields: noThinking},
}

// findProvider returns the provider of that name, or with none the one that owns the address.
func findProvider(name, address string) (string, error) {
	names := slices.Sorted(maps.Keys(providers))
	if name != "" {
		if name = strings.ToLower(name); !slices.Contains(names, name) {
			return "", fmt.Errorf("there is no --rewriter-provider %q; choose from %s", name, strings.Join(names, ", "))
		}
		return name, nil
	}
	if u, err := url.Parse(address); err == nil {
		for _, name := range names {
			if providers[name].owns(u) {
				return name, nil
			}
		}
	}
	return compatible, nil
}

func (p provider) owns(u *url.URL) bool {
	return u.Scheme == "https" && slices.Contains(p.hosts, strings.ToLower(u.Hostname()))
}

// key returns the key for the provider at u. Its usual variable is read only if
// u is the provider's own, so that no other server can be sent what is in it.
func (p provider) key(u *url.URL, file string) (string, error) {
	if file != "" {
		content, err := os.ReadFile(file)
		if err != nil {
			// The cause would name the file, and a key that was given in place of its name.
			return "", fmt.Errorf("cannot read the file that --rewriter-key-file names: %w", wire.WithoutPath(err))
		}
		return checkKey(strings.TrimPrefix(string(content), "\ufeff"), "the file that --rewriter-key-file names")
	}
	key := os.Getenv(p.keyVariable)
	switch {
	case p.owns(u) && key == "":
		return "", fmt.Errorf("%s needs a key: set %s, or give --rewriter-key-file", u.Hostname(), p.keyVariable)
	case p.owns(u), len(p.hosts) == 0 && key != "":
		return checkKey(key, p.keyVariable)
	}
	return "", nil
}

func checkKey(key, origin string) (string, error) {
	key = strings.TrimSpace(key)
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("%s must hold a key and nothing else", origin)
	}
	return key, nil
}
