package level

import (
	"bytes"
	"fmt"
	"image"
	"image/png"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// readHeightMap makes a mesh with a vertex for each pixel: column i and row k are at x = i and z = k.
func (b *builder) readHeightMap(data []byte) error {
	picture, err := decodePNG(data)
	if err != nil {
		return err
	}
	columns, rows := picture.Bounds().Dx(), picture.Bounds().Dy()
	s, coarse := &solid{faces: 2 * (columns - 1) * (rows - 1)}, true
	for k := range rows {
		for i := range columns {
			red, green, blue, alpha := picture.At(i, k).RGBA()
			if red != green || red != blue || alpha != 0xffff {
				return fmt.Errorf("pixel (%d, %d) is coloured or transparent; save the height map as 16-bit greyscale: %w", i, k, ErrFormat)
			}
			coarse = coarse && red>>8 == red&0xff
			height := float32(red) / 0xffff * b.options.Height
			if p, row := uint32(len(s.vertices)), uint32(columns); i+1 < columns && k+1 < rows {
				s.triangles = append(s.triangles, [3]uint32{p, p + row, p + 1}, [3]uint32{p + 1, p + row, p + row + 1})
			}
			s.vertices = append(s.vertices, geom.Vec3{X: float32(i) * b.options.Unit, Y: height, Z: float32(k) * b.options.Unit})
		}
	}
	if _, deep := picture.(*image.Gray16); coarse && !deep {
		b.warnf("the height map has 8 bits, so its slopes have steps of %.3g m; save it with 16", b.options.Height/0xff)
	}
	n := &node{name: "terrain", label: "the height map", world: identity}
	b.addPart(b.addBody(n, physics.Static), n, s, false, physics.Part{})
	return nil
}

var identity = geom.Affine{X: geom.Vec3{X: 1}, Y: geom.Vec3{Y: 1}, Z: geom.Vec3{Z: 1}}

// decodePNG checks the size that the header claims before it takes memory for the pixels.
func decodePNG(data []byte) (image.Image, error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%v: %w", err, ErrFormat)
	case config.Width < 2 || config.Height < 2:
		return nil, fmt.Errorf("the height map has %d by %d pixels, under 2 by 2: %w", config.Width, config.Height, ErrEmpty)
	case int64(config.Width-1)*int64(config.Height-1) > maxTriangles/2:
		return nil, fmt.Errorf("%d by %d pixels make more than %d triangles; cut the map into tiles: %w", config.Width, config.Height, maxTriangles, ErrLimit)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%v: %w", err, ErrFormat)
	}
	return picture, nil
}
