//go:build race || !(linux || windows)

package mem

// refusePlacement records that the huge pages and the node that the config
// may ask for cannot be had.
func (r *Region) refusePlacement(why error) {
	if r.config.Pages == Huge {
		r.refused.pool = why
	}
	if r.config.Pages >= Transparent {
		r.refused.transparent = why
	}
	if r.config.Bind {
		r.refused.bind = why
	}
}
