package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/inktrace/inktrace/internal/serving"
	"github.com/inktrace/inktrace/services/detector"
	"github.com/inktrace/inktrace/services/rewriter"
	"github.com/inktrace/inktrace/services/scorer"
)

// modelFlags say what a scorer in this process runs.
type modelFlags struct {
	Model        string `default:"${model}" help:"A Hugging Face name, with an optional @revision, a folder, or a .gguf or .onnx file."`
	SiblingModel string `placeholder:"NAME" help:"A second model with the same tokenizer, for binoculars."`
	Backend      string `placeholder:"NAME" help:"native, llamacpp or onnx. By default the model's file and --gpu decide."`
	Library      string `placeholder:"DIR" help:"Where the shared libraries of llama.cpp or ONNX Runtime are."`
	GPU          string `name:"gpu" placeholder:"INDEX|UUID" help:"The GPU to run on. The default is the CPU."`
	Threads      int    `placeholder:"N" help:"How many cores the model uses. The default is all."`

	maxQueued int
}

func (f modelFlags) scorerConfig() scorer.Config {
	return scorer.Config{
		Model: f.Model, Sibling: f.SiblingModel, Backend: f.Backend, Library: f.Library, GPU: f.GPU, Threads: f.Threads, MaxQueuedTokens: f.maxQueued,
	}
}

// forMethods returns f with a sibling model if the methods need one, and only then.
func (f modelFlags) forMethods(methods methodFlags) modelFlags {
	if !methods.need(func(m detector.Method) bool { return m.Sibling }) {
		f.SiblingModel = ""
	} else if f.Model == scorer.DefaultModel && (slices.Contains(methods.Method, "binoculars") || f.GPU == "" && cmp.Or(f.Backend, "native") == "native") {
		f.SiblingModel = cmp.Or(f.SiblingModel, scorer.DefaultSibling)
	}
	return f
}

// rewriterFlags say which chat API a rewriter in this process uses.
type rewriterFlags struct {
	RewriterURL         string        `name:"rewriter-url" group:"Rewriter" placeholder:"URL" help:"The base address of a chat API. Methods that need rewrites send texts there."`
	RewriterModel       string        `group:"Rewriter" placeholder:"NAME" help:"The chat model."`
	RewriterProvider    string        `group:"Rewriter" placeholder:"NAME" help:"openai, anthropic, deepseek, gemini, dashscope, ollama, vllm or llama-server. By default the address decides."`
	RewriterKeyFile     string        `group:"Rewriter" placeholder:"FILE" help:"A file with the key, in place of the provider's usual variable."`
	RewriterBody        string        `group:"Rewriter" placeholder:"JSON" help:"Fields to add to each request, such as {\"temperature\": 0.7}."`
	RewriterTimeout     time.Duration `group:"Rewriter" default:"${rewriterTimeout}" help:"How long one request may take."`
	RewriterConcurrency int           `group:"Rewriter" default:"${rewriterConcurrency}" help:"The most requests at a time."`
	RewriterRate        int           `group:"Rewriter" default:"${rewriterRate}" help:"The most requests a minute."`
	RewriterCache       int           `group:"Rewriter" default:"${rewriterCache}" help:"How many rewrites to keep in memory."`
}

func (f rewriterFlags) hasRewriter() bool {
	return f.RewriterURL+f.RewriterModel+f.RewriterProvider != ""
}

func (f rewriterFlags) newRewriter() (*rewriter.Rewriter, error) {
	config := rewriter.Config{
		Provider: f.RewriterProvider, URL: f.RewriterURL, Model: f.RewriterModel, KeyFile: f.RewriterKeyFile,
		Timeout: f.RewriterTimeout, Concurrency: f.RewriterConcurrency, PerMinute: f.RewriterRate, CacheSize: cmp.Or(f.RewriterCache, -1),
	}
	if f.RewriterBody != "" && json.Unmarshal([]byte(f.RewriterBody), &config.Body) != nil {
		return nil, errors.New(`--rewriter-body must be a JSON object, such as {"temperature": 0.7}`)
	}
	return rewriter.New(config)
}

// clientFlags say who this process is to other servers, and whom it trusts.
type clientFlags struct {
	APIKeyFile string `name:"api-key-file" group:"Guards" placeholder:"FILE" help:"The key to call other servers with, in place of INKTRACE_API_KEY."`
	TLSCA      string `name:"tls-ca" group:"Guards" placeholder:"FILE" help:"Calls other servers with TLS, and trusts this authority."`
	TLSCert    string `name:"tls-cert" group:"Guards" placeholder:"FILE" help:"This process's certificate. A server then serves only TLS."`
	TLSKey     string `name:"tls-key" group:"Guards" placeholder:"FILE" help:"That certificate's private key."`
}

func (f clientFlags) client() serving.Client {
	return serving.Client{Key: os.Getenv("INKTRACE_API_KEY"), KeyFile: f.APIKeyFile, AuthorityFile: f.TLSCA, CertFile: f.TLSCert, CertKeyFile: f.TLSKey}
}

// serverFlags let a command use a running server.
type serverFlags struct {
	Server string `placeholder:"HOST:PORT" help:"The gRPC address of a running server, to use in place of a model of one's own."`
	clientFlags
}

// weightsFlag says which trained weights a detector in this process uses.
type weightsFlag struct {
	Weights string `placeholder:"PATH" help:"A file or folder from train or calibrate, in place of the shipped weights."`
}

// methodFlags say how texts are judged.
type methodFlags struct {
	Method   []string `placeholder:"NAME" help:"fusion, fast, dk, varybalance, varybalance-expanded, a baseline, several of them, or all."`
	FPR      float64  `name:"fpr" default:"${fpr}" help:"The false-positive rate: the share of human texts that may be flagged."`
	Rewrites uint32   `placeholder:"K" help:"How many rewrites of each text to use. The default is 3."`
}

const allMethods = "all"

func (f methodFlags) need(what func(detector.Method) bool) bool {
	return slices.ContainsFunc(detector.Methods(), func(m detector.Method) bool {
		return what(m) && (slices.Contains(f.Method, m.Name) || slices.Contains(f.Method, allMethods))
	})
}

func (f methodFlags) needRewrites() bool {
	return f.need(func(m detector.Method) bool { return m.Rewrites })
}

// names spells out "all" as the methods that can run, and any that are named beside it.
func (f methodFlags) names(rewrites, sibling bool) (names []string) {
	if !slices.Contains(f.Method, allMethods) {
		return f.Method
	}
	for _, m := range detector.Methods() {
		if (rewrites || !m.Rewrites) && (sibling || !m.Sibling) && !slices.Contains(f.Method, m.Name) {
			names = append(names, m.Name)
		}
	}
	return append(names, slices.DeleteFunc(slices.Clone(f.Method), func(name string) bool { return name == allMethods })...)
}
