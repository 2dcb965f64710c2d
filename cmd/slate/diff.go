package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/slate/slate/internal/tools/cli"
	"github.com/slate/slate/physics"
)

const diffHelp = `Usage: slate diff FIRST SECOND [-json]

Compares two files that hold what World.Save, SaveAll or Checkpoint gave, and names
the first body, joint or contact that differs, with the field and its two values.
It exits with 0 if they hold the same state, and otherwise with 1.`

// errDiffer makes the exit code say that the snapshots differ.
var errDiffer = errors.New("the snapshots differ")

// difference is physics.Difference for JSON, in which 64-bit numbers are safest as strings.
type difference struct {
	Same   bool   `json:"same"`
	Kind   string `json:"kind,omitempty"`
	Number int    `json:"number,omitempty"`
	ID     uint64 `json:"id,omitempty,string"`
	BodyA  uint64 `json:"body_a,omitempty,string"`
	BodyB  uint64 `json:"body_b,omitempty,string"`
	Field  string `json:"field,omitempty"`
	First  string `json:"first,omitempty"`
	Second string `json:"second,omitempty"`
}

func diffCommand(_ context.Context, args []string, stdout, _ io.Writer) error {
	flags := flag.NewFlagSet("slate diff", flag.ContinueOnError)
	asJSON := flags.Bool("json", false, "print JSON")
	paths, err := cli.Parse(flags, args, diffHelp, stdout)
	if err != nil {
		return err
	}
	if len(paths) != 2 {
		return cli.Usagef("give two files: slate diff FIRST SECOND")
	}
	var data [2][]byte
	for i, path := range paths {
		if data[i], err = os.ReadFile(path); err != nil {
			return err
		}
	}
	d, err := physics.Diff(data[0], data[1])
	switch {
	case err != nil:
		return fmt.Errorf("comparing %s with %s: %w", paths[0], paths[1], err)
	case d == nil && *asJSON:
		return printJSON(stdout, difference{Same: true})
	case d == nil:
		_, err = fmt.Fprintln(stdout, "the snapshots hold the same state")
		return err
	case *asJSON:
		err = printJSON(stdout, difference{Kind: d.Kind, Number: d.Number, ID: d.ID, BodyA: d.BodyA, BodyB: d.BodyB, Field: d.Field, First: d.A, Second: d.B})
	default:
		_, err = fmt.Fprintln(stdout, d)
	}
	return cmp.Or(err, errDiffer)
}
