package suggest

import (
	"strconv"
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	names := []string{"large_pyramid", "many_pyramids", "rain", "Run", "b_Tail01_012", "b_Tail02_013", "尻尾1"}
	for typed, want := range map[string]string{
		"large-pyramid":              "large_pyramid",
		"many_pyramid":               "many_pyramids",
		"rian":                       "rain",
		"run":                        "Run",
		"tail02":                     "b_Tail02_013",
		"尻尾2":                        "尻尾1",
		"b_Tail1":                    "b_Tail01_012",
		"xyz":                        "",
		"":                           "",
		strings.Repeat("q", 100_000): "",
	} {
		if got, ok := Nearest(typed, names); got != want || ok != (want != "") {
			t.Errorf("Nearest(%.20q) = %q, %v; want %q", typed, got, ok, want)
		}
	}
}

func TestUnknown(t *testing.T) {
	var many []string
	for i := range 25 {
		many = append(many, strconv.Itoa(i))
	}
	for _, c := range []struct {
		names []string
		want  string
	}{
		{[]string{"Walk", "Run"}, `unknown clip "wlak": did you mean "Walk"?`},
		{[]string{"Idle", "Run"}, `unknown clip "wlak": choose from Idle, Run`},
		{nil, "there are none"},
		{many, "19 and 5 more"},
	} {
		if got := Unknown("clip", "wlak", c.names).Error(); !strings.HasSuffix(got, c.want) {
			t.Errorf("got %q, want it to end in %q", got, c.want)
		}
	}
}
