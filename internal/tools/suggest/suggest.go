// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"strconv"
	"strings"
)

// maxListed is how many names an error lists before it stops being readable.
const maxListed = 20

// maxCompared bounds the quadratic comparison, since names may come from a file.
const maxCompared = 128

// Unknown returns an error saying that name is no known kind of thing (a scene, a clip).
// It proposes the nearest of names, or lists them if none is near.
func Unknown(kind, name string, names []string) error {
	if near, ok := Nearest(name, names); ok {
		return fmt.Errorf("unknown %s %q: did you mean %q?", kind, name, near)
	}
	switch {
	case len(names) == 0:
		return fmt.Errorf("unknown %s %q: there are none", kind, name)
	case len(names) > maxListed:
		return fmt.Errorf("unknown %s %q: choose from %s and %d more",
			kind, name, strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	}
	return fmt.Errorf("unknown %s %q: choose from %s", kind, name, strings.Join(names, ", "))
}

// Nearest returns the first of names that is fewest edits from name, ignoring case.
// A name is near if few edits reach it, or failing that if name is part of it.
func Nearest(name string, names []string) (nearest string, ok bool) {
	typed := fold(name)
	few := max(1, len(typed)/3)
	best := 0
	for _, candidate := range names {
		folded := fold(candidate)
		score := edits(typed, folded)
		if score > few && !partOf(typed, folded) {
			continue
		}
		if !ok || score < best {
			nearest, best, ok = candidate, score, true
		}
	}
	return nearest, ok
}

// partOf reports whether name contains typed, or starts with it but for one slip.
// What is too short would be part of almost anything.
func partOf(typed, name []rune) bool {
	return len(typed) >= 3 && strings.Contains(string(name), string(typed)) ||
		len(typed) >= 5 && edits(typed, name[:min(len(name), len(typed))]) <= 1
}

func fold(name string) []rune {
	r := []rune(strings.ToLower(name))
	return r[:min(len(r), maxCompared)]
}

// edits counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func edits(a, b []rune) int {
	var older, old, row [maxCompared + 1]int
	for j := range len(b) + 1 {
		row[j] = j
	}
	for i := range a {
		older, old = old, row
		row[0] = i + 1
		for j := range b {
			replace := old[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// Find returns the index of the one thing of that name or, failing that, of that number.
func Find(kind, name string, names []string) (int, error) {
	var matches []int
	labels := make([]string, len(names))
	for i, candidate := range names {
		if labels[i] = candidate; candidate == "" {
			labels[i] = strconv.Itoa(i)
		} else if candidate == name {
			matches = append(matches, i)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	if i, err := strconv.Atoi(name); err == nil && 0 <= i && i < len(names) {
		return i, nil
	}
	if len(matches) > 1 {
		return 0, fmt.Errorf("%ss %d and %d are both named %q: give a number instead", kind, matches[0], matches[1], name)
	}
	return 0, Unknown(kind, name, labels)
}
