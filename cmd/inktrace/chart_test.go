package main

import (
	"cmp"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/inktrace/inktrace/internal/fixture"
)

// podSpec is the part of one that says how its process starts.
type podSpec struct {
	Containers []struct {
		Name string
		Args []string
		Env  []struct{ Name, Value string }

		Mounts []struct {
			Path string `yaml:"mountPath"`
		} `yaml:"volumeMounts"`
		Readiness struct {
			Get struct{ Path string } `yaml:"httpGet"`
		} `yaml:"readinessProbe"`
	}
}

// rendered is a release whose containers run on this machine: each mount is a folder under root, and each service a port on loopback.
type rendered struct {
	user
	root      string
	pods      map[string]podSpec
	addresses map[string]string
}

func render(u user, root string, flags ...string) rendered {
	r := rendered{u, root, map[string]podSpec{}, map[string]string{}}
	documents := yaml.NewDecoder(strings.NewReader(tool(u.t, "", nil, "helm", append([]string{"template", "x", fixture.Root("charts/inktrace")}, flags...)...)))
	for {
		var document struct {
			Spec struct{ Template struct{ Spec podSpec } }
		}
		err := documents.Decode(&document)
		if err == io.EOF { //nolint:errorlint // the decoder returns it as it is
			return r
		}
		if fixture.Check(err); len(document.Spec.Template.Spec.Containers) > 0 {
			r.pods[document.Spec.Template.Spec.Containers[0].Name] = document.Spec.Template.Spec
		}
	}
}

// container returns a user with a container's variables, and its arguments.
func (r rendered) container(name string, variables ...string) (u user, args []string) {
	c := r.pods[name].Containers[0]
	place := func(value string) string {
		for _, mount := range c.Mounts {
			value = regexp.MustCompile(`(^|=)`+mount.Path+`\b`).ReplaceAllString(value, "${1}"+r.root+mount.Path)
		}
		value = regexp.MustCompile(`=:\d+$`).ReplaceAllString(strings.NewReplacer(variables...).Replace(value), "="+anyPort)
		return regexp.MustCompile(`x-inktrace-(\w+)\.default\.svc:50051`).ReplaceAllStringFunc(value, func(service string) string {
			return r.addresses[strings.Split(strings.TrimPrefix(service, "x-inktrace-"), ".")[0]]
		})
	}
	u = r.user
	for _, variable := range c.Env {
		u = u.with(variable.Name + "=" + place(variable.Value))
	}
	for _, arg := range c.Args {
		args = append(args, place(arg))
	}
	return u, args
}

func (r rendered) start(name string) server {
	u, args := r.container(name)
	s := u.serve(args[1], args[2:]...)
	r.addresses[name] = s.grpc
	eventually(r.t, name+"'s probe passes", func() bool {
		return s.send("GET", "http://"+s.admin+r.pods[name].Containers[0].Readiness.Get.Path, "").StatusCode == http.StatusOK
	})
	return s
}

func TestTheChartsContainersGiveAVerdict(t *testing.T) {
	u, root := withRealModel(t), t.TempDir()
	// The pods' cache is empty, and this stands in for their download.
	u = u.with("HF_HOME=" + cmp.Or(os.Getenv("HF_HOME"), filepath.Join(fixture.Must(os.UserHomeDir()), ".cache", "huggingface")))
	fixture.Write(root+"/keys/keys", apiKey)
	fixture.Write(root+"/keys/internal", "internal-"+apiKey)
	fixture.Write(root+"/chat/key", "chat-key")
	writeCertificates(root + "/tls")
	_, chat := u.withRewriter()
	presets, essay := fixture.Root("charts/inktrace/presets")+"/", fixture.Example("llm-essay.txt")

	r := render(u, root)
	r.start("scorer")
	if got := r.start("detector").post(textBody(essay), "Authorization", "Bearer "+apiKey); parse(got.body).Verdict != llm {
		t.Errorf("the defaults gave %s", got.body)
	}

	r = render(u, root, "--values", presets+"production.yaml", "--set", "rewriter.url="+chat.URL)
	r.start("scorer")
	r.start("rewriter")
	body := jsonLines([]map[string]any{{"text": essay, "extra_methods": []string{"varybalance"}}})
	got := sendWith(t.Context(), httpsClient(root+"/tls", root+"/tls"), "POST", "https://"+r.start("detector").http+"/v1/detect", body, "Authorization", "Bearer "+apiKey)
	if verdict := parse(got.body); verdict.Verdict != llm || verdict.ExtraResults[0].Rewriting.Used != 3 || chat.Calls()[0].Request.Header.Get("Authorization") != "Bearer chat-key" {
		t.Errorf("production gave %s", got.body)
	}

	fixture.Check(os.CopyFS(root+"/data/input", os.DirFS(fixture.Root("examples"))))
	fixture.Write(root+"/data/input/z.txt", "")
	snapshot := fixture.Must(filepath.Glob(strings.TrimPrefix(u.env[0], "HF_HOME=") + "/hub/*135M-Instruct/snapshots/*"))[0]
	fixture.Check(cmp.Or(os.Mkdir(root+"/models", 0o700), os.Symlink(snapshot, root+"/models/SmolLM2-135M-Instruct")))
	job, args := render(u, root, "--values", presets+"corpus.yaml,"+presets+"offline.yaml", "--set", "job.shards=2").container("job", "$(INDEX)", "1")
	if job.run("", args...); strings.Count(fixture.Read(root+"/data/output/1.jsonl"), "\n") != 2 {
		t.Error("the job's second shard does not have two lines")
	}

	// With no GPU here, that preset's scorer must get as far as missing it.
	scorer, args := render(withLibraries(t, u), root, "--values", presets+"gpu.yaml").container("scorer")
	if _, err := exec.LookPath("nvidia-smi"); err != nil {
		scorer.refuses(args, "cannot use --gpu 0")
	}
}
