package level

import (
	"slices"
	"strings"

	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/physics"
)

const (
	layers = 64 // of a physics.Filter
	// maxFilters bounds the different filters of a file, each of which is compared with every other.
	maxFilters = 256
)

// A filter is a file's rule in terms of named systems. Each list is sorted.
type filter struct{ systems, with, notWith []string }

// accepts reports whether f collides with what has the other filter. What is in no system collides with everything.
func (f *filter) accepts(other *filter) bool {
	meets := func(list []string) bool {
		return slices.ContainsFunc(other.systems, func(s string) bool { _, found := slices.BinarySearch(list, s); return found })
	}
	return len(other.systems) == 0 || (f.with == nil || meets(f.with)) && !meets(f.notWith)
}

// readFilters gives a layer to each different filter that refuses or is refused by any. The others collide with everything.
func (e *extension) readFilters(list gltf.Value) []physics.Filter {
	var distinct []filter
	var entries []int // of distinct, for each of the list
	byText := map[[3]string]int{}
	for _, v := range list.Items() {
		f := filter{names(v.Field("collisionSystems")), names(v.Field("collideWithSystems")), names(v.Field("notCollideWithSystems"))}
		text := [3]string{strings.Join(f.systems, "\x00"), strings.Join(f.with, "\x00"), strings.Join(f.notWith, "\x00")}
		if _, known := byText[text]; !known {
			byText[text], distinct = len(distinct), append(distinct, f)
		}
		if entries = append(entries, byText[text]); len(distinct) > maxFilters {
			list.Limitf("has more than %d different filters", maxFilters)
			return nil
		}
	}
	refused := func(a, b int) bool { return !distinct[a].accepts(&distinct[b]) || !distinct[b].accepts(&distinct[a]) }
	made, next := make([]physics.Filter, len(distinct)), e.options.FirstLayer
	for a := range distinct {
		for b := range distinct {
			if !refused(a, b) {
				continue
			}
			if made[b].Layer == 0 {
				if made[b].Layer, next = next, next+1; next > layers {
					list.Limitf("needs more than the %d layers from Options.FirstLayer up", layers-e.options.FirstLayer)
					return nil
				}
			}
			made[a].Ignore |= 1 << made[b].Layer
		}
	}
	filters := make([]physics.Filter, len(entries))
	for i, entry := range entries {
		filters[i] = made[entry]
	}
	return filters
}

func names(list gltf.Value) (sorted []string) {
	for _, v := range list.Items() {
		sorted = append(sorted, v.Text())
	}
	slices.Sort(sorted)
	return sorted
}
