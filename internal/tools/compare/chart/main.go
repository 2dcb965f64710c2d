// Chart prints the performance page's SVG for a report of slate bench:
//
//	go run ./internal/tools/compare/chart report.json > chart.svg
package main

import (
	"context"
	"io"

	"github.com/slate/slate/internal/tools/cli"
	"github.com/slate/slate/internal/tools/compare"
)

func main() { cli.Main("chart", chart) }

func chart(_ context.Context, args []string, stdout, _ io.Writer) error {
	if len(args) != 1 {
		return cli.Usagef("usage: chart REPORT.json > chart.svg")
	}
	report, err := compare.Load(args[0])
	if err != nil {
		return err
	}
	svg, err := report.Chart()
	if err == nil {
		_, err = stdout.Write(svg)
	}
	return err
}
