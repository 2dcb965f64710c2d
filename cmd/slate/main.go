// Slate runs, shows, records and times scenes and levels, and bakes spring bones into glTF files.
//
// Run "slate -h" for the subcommands; docs/commands.md describes them.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/slate/slate/internal/tools/cli"
	"github.com/slate/slate/internal/tools/suggest"
)

var subcommands = []struct {
	name, about string
	run         cli.Command
}{
	{"run", "step a scene, a level or an avatar, and print times and quality", run},
	{"view", "watch and play one in a browser", view},
	{"bench", "time the scenes repeatedly, alone or beside Box3D and Jolt", bench},
	{"bake", "write a model again with its springs' motion as an animation", bakeCommand},
	{"inspect", "list a level's bodies, or a model's nodes, clips and chains, with the warnings", inspectCommand},
	{"diff", "name the first difference between two snapshots of a world", diffCommand},
}

func main() { cli.Main("slate", dispatch) }

// dispatch runs the subcommand that args name.
func dispatch(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	if len(args) > 0 && args[0] == "help" {
		args = append(args[1:], "-h")
	}
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		if _, err := cli.Parse(flag.NewFlagSet("slate", flag.ContinueOnError), args, help(), stdout); err != nil {
			return err
		}
		return cli.Usagef("name a command first\n\n%s", help())
	}
	var names []string
	for _, sub := range subcommands {
		if sub.name == args[0] {
			return sub.run(ctx, args[1:], stdout, stderr)
		}
		names = append(names, sub.name)
	}
	return cli.Usagef("%w", suggest.Unknown("command", args[0], names))
}

func help() string {
	var b strings.Builder
	b.WriteString("Usage: slate COMMAND [arguments]\n\nCommands:\n")
	for _, sub := range subcommands {
		fmt.Fprintf(&b, "  %-8s %s\n", sub.name, sub.about)
	}
	b.WriteString("\n\"slate COMMAND -h\" describes one. Try: slate run demo")
	return b.String()
}
