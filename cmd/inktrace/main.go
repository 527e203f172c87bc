// Inktrace tells whether a text, and which parts of it, were written by an LLM.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector"
	"github.com/inktrace/inktrace/services/rewriter"
	"github.com/inktrace/inktrace/services/scorer"
)

type commands struct {
	Detect     detectCommand     `cmd:"" help:"Say who wrote each text."`
	Logprobs   logprobsCommand   `cmd:"" help:"Show the model's statistics for each token of each text, exactly as given."`
	Serve      serveCommand      `cmd:"" help:"Serve gRPC and JSON."`
	Pull       pullCommand       `cmd:"" help:"Download a model ahead of time, or check and mend one on disk."`
	Train      trainCommand      `cmd:"" help:"Fit and calibrate methods on labelled texts."`
	Calibrate  calibrateCommand  `cmd:"" help:"Set the thresholds from your own human texts."`
	Eval       evalCommand       `cmd:"" help:"Measure methods on labelled texts."`
	Completion completionCommand `cmd:"" help:"Print the lines that give your shell completion. Add them to the shell's start-up file."`

	Version kong.VersionFlag `env:"-" help:"Print the version, and which backends this build has."`
}

// The exit statuses, besides 0.
const (
	failed      = 1
	misused     = 2
	anyFlagged  = 3
	interrupted = 130
)

func newParser() *kong.Kong {
	return kong.Must(&commands{},
		kong.Name("inktrace"),
		kong.Description("Tells whether a text, and which parts of it, were written by an LLM. A verdict is evidence, not proof."),
		kong.DefaultEnvars("INKTRACE"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{
			"version": version(), "model": scorer.DefaultModel, "fpr": fmt.Sprint(detector.DefaultRate),
			"rewriterTimeout": fmt.Sprint(rewriter.DefaultTimeout), "rewriterConcurrency": fmt.Sprint(rewriter.DefaultConcurrency),
			"rewriterRate": fmt.Sprint(rewriter.DefaultPerMinute), "rewriterCache": fmt.Sprint(rewriter.DefaultCacheSize),
		},
	)
}

// completionCommand hides kongplete's --uninstall, which does nothing.
type completionCommand struct{}

func (completionCommand) BeforeApply(ctx *kong.Context) error {
	return new(kongplete.InstallCompletions).BeforeApply(ctx)
}

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	parser := newParser()
	kongplete.Complete(parser, kongplete.WithPredictor("file", complete.PredictFiles("*")))
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		complain(fmt.Errorf("%w; see --help", err))
		return misused
	}
	if os.Getenv("GOGC") == "" {
		// The heap is mostly large arrays without pointers, which are cheap to collect and costly to double.
		debug.SetGCPercent(40)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	command.BindTo(ctx, (*context.Context)(nil))
	switch err := command.Run(); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		complain(errors.New("interrupted"))
		return interrupted
	case errors.Is(err, errFlagged):
		complain(err)
		return anyFlagged
	default:
		complain(err)
		return failed
	}
}

func complain(err error) { fmt.Fprintln(os.Stderr, "inktrace:", terminal.Safe(wire.Message(err))) }
