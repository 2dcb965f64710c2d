//go:build slatecheck

package arena

const checked = true
