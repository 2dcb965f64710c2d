//go:build !slatecheck

package arena

const checked = false
