package level

import (
	"bytes"
	"fmt"
	"image"
	"image/png"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// maxCells is the limit of a height field.
const maxCells = 1 << 24

// readHeightMap makes a height field with a sample for each pixel: column i and row k are at x = i and z = k.
func (b *builder) readHeightMap(data []byte) error {
	picture, err := decodePNG(data)
	if err != nil {
		return err
	}
	columns, rows := picture.Bounds().Dx(), picture.Bounds().Dy()
	field, coarse := physics.HeightField{Heights: make([]float32, 0, columns*rows), Columns: columns, Cell: b.options.Unit}, true
	for k := range rows {
		for i := range columns {
			c := picture.RGBA64At(i, k)
			if c.R != c.G || c.R != c.B || c.A != 0xffff {
				return fmt.Errorf("pixel (%d, %d) is coloured or transparent; save the height map as 16-bit greyscale: %w", i, k, ErrFormat)
			}
			coarse, field.Heights = coarse && c.R>>8 == c.R&0xff, append(field.Heights, float32(c.R)/0xffff*b.options.Height)
		}
	}
	if _, deep := picture.(*image.Gray16); coarse && !deep {
		b.warnf("the height map has 8 bits, so its slopes have steps of %.3g m; save it with 16", b.options.Height/0xff)
	}
	shape, err := physics.NewHeightField(field)
	if err != nil {
		return err
	}
	n := &node{name: "terrain", label: "the height map", world: identity}
	b.addPart(b.addBody(n, physics.Static), n, &solid{kind: terrain, field: shape, faces: 2 * (columns - 1) * (rows - 1)}, false, physics.Part{})
	return nil
}

var identity = geom.Affine{X: geom.Vec3{X: 1}, Y: geom.Vec3{Y: 1}, Z: geom.Vec3{Z: 1}}

// decodePNG checks the size that the header claims before it takes memory for the pixels.
func decodePNG(data []byte) (image.RGBA64Image, error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%v: %w", err, ErrFormat)
	case config.Width < 2 || config.Height < 2:
		return nil, fmt.Errorf("the height map has %d by %d pixels, under 2 by 2: %w", config.Width, config.Height, ErrEmpty)
	case int64(config.Width-1)*int64(config.Height-1) > maxCells:
		return nil, fmt.Errorf("%d by %d pixels make more than %d cells; cut the map into tiles: %w", config.Width, config.Height, maxCells, ErrLimit)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%v: %w", err, ErrFormat)
	}
	return picture.(image.RGBA64Image), nil // as all of package image's are
}
