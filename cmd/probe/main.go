// Probe reports what this machine offers Slate, and recommends a configuration.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"io"

	"github.com/slate/slate"
	"github.com/slate/slate/internal/tools/cli"
)

const help = `Usage: probe [-json]

Reports the CPU and its topology, tests the kernels, tries huge pages, NUMA
binding, locking and pinning, and measures the machine for about a second. It
ends with a recommended slate.Config and advice on what is missing.

A missing facility is not a failure; kernels that fail their self-test are.`

func main() { cli.Main("probe", run) }

func run(ctx context.Context, args []string, stdout, _ io.Writer) error {
	flags := flag.NewFlagSet("probe", flag.ContinueOnError)
	asJSON := flags.Bool("json", false, "print the report as JSON")
	operands, err := cli.Parse(flags, args, help, stdout)
	if err != nil {
		return err
	}
	if len(operands) > 0 {
		return cli.Usagef("unexpected argument %q; see probe -h", operands[0])
	}
	report, err := slate.Probe(ctx)
	if err != nil {
		return err
	}
	if *asJSON {
		encoder := json.NewEncoder(stdout)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(report)
	} else {
		_, err = io.WriteString(stdout, text(&report))
	}
	if err == nil && !report.SelfTest.OK {
		err = errors.New("the kernels failed their self-test: " + report.SelfTest.Detail)
	}
	return err
}
