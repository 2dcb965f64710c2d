package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/internal/tools/bake"
	"github.com/slate/slate/internal/tools/cli"
	"github.com/slate/slate/level"
)

const inspectHelp = `Usage: slate inspect FILE [-json]

Lists the nodes, clips, human bones, constraints, spring chains and colliders of a
.glb, .vrm or .gltf file, and what was forgiven in reading it. Of a level, which
may also be an .obj or a .png, it lists the bodies and what was left out.`

func inspectCommand(ctx context.Context, args []string, stdout, _ io.Writer) error {
	flags := flag.NewFlagSet("slate inspect", flag.ContinueOnError)
	asJSON := flags.Bool("json", false, "print JSON")
	reading := levelFlags(flags, false)
	operands, err := cli.Parse(flags, args, inspectHelp, stdout)
	if err != nil {
		return err
	}
	if len(operands) != 1 {
		return cli.Usagef("give one file: slate inspect FILE")
	}
	report, err := inspect(operands[0], reading)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	if *asJSON {
		return printJSON(stdout, report)
	}
	if report.Report != nil && (report.levelReport == nil || len(report.Clips) > 0) {
		err = printModel(stdout, report.Report)
	}
	if report.levelReport != nil {
		err = cmp.Or(err, report.levelReport.print(stdout))
	}
	return err
}

// An inspection describes a file as a model, as a level, or as both: a glTF level has nodes and clips too.
type inspection struct {
	*bake.Report
	*levelReport
	Warnings []string `json:"warnings"`
}

func inspect(path string, reading *levelRun) (report inspection, err error) {
	source, errModel := bake.Open(path, vrm.Options{})
	if errModel == nil {
		defer source.Close()
		report.Report = source.Inspect()
		report.Warnings = report.Report.Warnings
	}
	if !reading.claims(path) {
		return report, errModel
	}
	if report.levelReport, err = reading.inspect(path); err == nil {
		report.Warnings = report.levelReport.Warnings
	} else if errors.Is(err, level.ErrEmpty) && errModel == nil {
		return report, nil // a skeleton without springs
	}
	return report, err
}

func printModel(stdout io.Writer, report *bake.Report) error {
	w := bufio.NewWriter(stdout)
	fmt.Fprintf(w, "Nodes: %d (* is moved by a spring)\n", len(report.Nodes))
	for i, n := range report.Nodes {
		if n.Parent < 0 {
			printSubtree(w, report.Nodes, i, 0)
		}
	}
	fmt.Fprintf(w, "\nClips: %d\n", len(report.Clips))
	for i, c := range report.Clips {
		fmt.Fprintf(w, "%5d  %s: %.4g s, %d channels\n", i, printable(c.Name), c.Seconds, c.Channels)
	}
	fmt.Fprintf(w, "\nHuman bones: %d\n", len(report.Humanoid))
	for _, name := range slices.Sorted(maps.Keys(report.Humanoid)) {
		fmt.Fprintf(w, "       %s: %s\n", name, nodeLabel(report, report.Humanoid[name]))
	}
	fmt.Fprintf(w, "\nConstrained nodes: %d\n", len(report.Constrained))
	for _, node := range report.Constrained {
		fmt.Fprintf(w, "%5d  %s\n", node, nodeLabel(report, node))
	}
	printChains(w, report)
	printColliders(w, report)
	fmt.Fprintf(w, "\nWarnings: %d\n", len(report.Warnings))
	for _, warning := range report.Warnings {
		fmt.Fprintf(w, "       %s\n", printable(warning))
	}
	return w.Flush()
}

// printable keeps text from a file from steering the terminal.
func printable(text string) string {
	switch {
	case text == "":
		return "(unnamed)"
	case strings.ContainsFunc(text, unicode.IsControl):
		return strconv.Quote(text)
	}
	return text
}

func printSubtree(w io.Writer, nodes []bake.NodeReport, node, depth int) {
	const maxIndent = 32 // levels; a rope of thousands of nodes would fill the screen with spaces
	mark := ""
	if nodes[node].Spring {
		mark = " *"
	}
	fmt.Fprintf(w, "%5d  %*s%s%s\n", node, 2*min(depth, maxIndent), "", printable(nodes[node].Name), mark)
	for _, child := range nodes[node].Children {
		printSubtree(w, nodes, child, depth+1)
	}
}

func nodeLabel(r *bake.Report, node int) string {
	if r.Nodes[node].Name == "" {
		return strconv.Itoa(node)
	}
	return printable(r.Nodes[node].Name)
}

func printChains(w io.Writer, r *bake.Report) {
	fmt.Fprintf(w, "\nChains: %d", len(r.Chains))
	if r.Version != "" {
		fmt.Fprintf(w, " (VRM %s)", r.Version)
	}
	fmt.Fprintln(w)
	between := " > " // joints
	if r.Version == "0.x" {
		between = ", " // roots
	}
	for i, c := range r.Chains {
		var labels []string
		for _, node := range c.Nodes {
			labels = append(labels, nodeLabel(r, node))
		}
		if c.Name != "" {
			labels[0] = printable(c.Name) + ": " + labels[0]
		}
		fmt.Fprintf(w, "%5d  %s\n", i, strings.Join(labels, between))
		fmt.Fprintf(w, "       stiffness %.4g, drag %.4g, gravity %.4g, radius %.4g", c.Stiffness, c.Drag, c.Gravity, c.Radius)
		if c.Center != nil {
			fmt.Fprintf(w, ", centre %s", nodeLabel(r, *c.Center))
		}
		if c.Limits > 0 {
			fmt.Fprintf(w, ", %d limited", c.Limits)
		}
		if len(c.Colliders) > 0 {
			fmt.Fprintf(w, ", colliders %v", c.Colliders)
		}
		fmt.Fprintln(w)
	}
}

func printColliders(w io.Writer, r *bake.Report) {
	point := func(p [3]float32) string { return fmt.Sprintf("(%.3f, %.3f, %.3f)", p[0], p[1], p[2]) }
	fmt.Fprintf(w, "\nColliders: %d\n", len(r.Colliders))
	for i, c := range r.Colliders {
		fmt.Fprintf(w, "%5d  %s on %s at %s", i, c.Shape, nodeLabel(r, c.Node), point(c.Offset))
		switch c.Shape {
		case "plane":
			fmt.Fprintf(w, ", facing %s", point(c.Normal))
		case "capsule":
			fmt.Fprintf(w, " to %s, radius %.4g", point(c.Tail), c.Radius)
		default:
			fmt.Fprintf(w, ", radius %.4g", c.Radius)
		}
		if c.Inside {
			fmt.Fprint(w, ", inside")
		}
		fmt.Fprintln(w)
	}
}
