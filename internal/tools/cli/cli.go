// Package cli holds the manners that the commands share: flags among the operands,
// -h and -version, exit codes, and stopping on Ctrl-C.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/slate/slate/internal/tools/suggest"
)

// Exit codes.
const (
	ExitFailure     = 1
	ExitUsage       = 2
	ExitInterrupted = 130 // as shells report SIGINT
)

// A Command does the work of a program or of one subcommand.
// It returns ctx's error soon after ctx is cancelled.
type Command func(ctx context.Context, args []string, stdout, stderr io.Writer) error

// Main runs a program's command and exits. The first Ctrl-C cancels its context; a second kills it.
func Main(program string, command Command) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(Run(ctx, program, command, os.Args[1:], os.Stdout, os.Stderr))
}

// Run runs a program's command, reports its error on stderr and returns the exit code.
func Run(ctx context.Context, program string, command Command, args []string, stdout, stderr io.Writer) int {
	err := command(ctx, args, stdout, stderr)
	switch {
	case err == nil || errors.Is(err, flag.ErrHelp):
		return 0
	case errors.Is(err, context.Canceled):
		fmt.Fprintf(stderr, "%s: interrupted\n", program)
		return ExitInterrupted
	}
	fmt.Fprintf(stderr, "%s: %v\n", program, err)
	if errors.As(err, new(usageError)) {
		return ExitUsage
	}
	return ExitFailure
}

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usagef returns an error in the command line itself, which exits with ExitUsage. It takes %w.
func Usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// Parse reads flags wherever they stand among the operands, and returns the operands.
// After -h it has printed help and the flags to stdout, after -version the version;
// it then returns flag.ErrHelp, which Run counts as success.
// The flag set is named as the user types it, such as "slate run".
func Parse(flags *flag.FlagSet, args []string, help string, stdout io.Writer) ([]string, error) {
	version := flags.Bool("version", false, "print the version and exit")
	flags.Init(flags.Name(), flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	var operands []string
	for len(args) > 0 {
		err := flags.Parse(args)
		if errors.Is(err, flag.ErrHelp) {
			fmt.Fprintf(stdout, "%s\n\nFlags:\n", strings.TrimSpace(help))
			flags.SetOutput(stdout)
			flags.PrintDefaults()
			return nil, err
		}
		if err != nil {
			return nil, flagError(flags, err)
		}
		rest := flags.Args()
		if len(rest) == 0 || slices.Contains(args[:len(args)-len(rest)], "--") {
			operands = append(operands, rest...)
			break
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
	if *version {
		program, _, _ := strings.Cut(flags.Name(), " ")
		fmt.Fprintln(stdout, program, Version())
		return nil, flag.ErrHelp
	}
	return operands, nil
}

// flagError adds the nearest flag, or the way to the help, to an error of package flag.
func flagError(flags *flag.FlagSet, err error) error {
	if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: "); unknown {
		var names []string
		flags.VisitAll(func(f *flag.Flag) { names = append(names, "-"+f.Name) })
		return usageError{suggest.Unknown("flag", name, names)}
	}
	return Usagef("%w; see %s -h", err, flags.Name())
}

// Version describes this build: the module's version, the compiler and the target.
func Version() string {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
