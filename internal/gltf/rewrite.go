package gltf

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// An Addition is a new animation for an existing file. Writing it splices the
// original text, so all that it does not touch stays as it was, byte for byte.
type Addition struct {
	Data      Data
	Animation Animation
	// Base is the index of a clip whose channels the animation also gets,
	// except those that it has itself; or -1.
	Base int
	// DropExtensions are taken out of the top level, and out of the lists of those used and required.
	DropExtensions []string
	// Empty is objects whose members are taken out.
	Empty []Value

	f      *File
	binary bool
	edits  []edit
}

// An edit replaces a range of the JSON.
type edit struct {
	start, end uint32
	text       string
}

// NewAddition starts an animation for a copy of f, which is a .glb if binary and else a .gltf.
func (f *File) NewAddition(binary bool) *Addition {
	root := f.Root()
	a := &Addition{f: f, binary: binary, Base: -1}
	a.Data = Data{
		firstAccessor: root.Field("accessors").Len(),
		firstView:     root.Field("bufferViews").Len(),
		buffer:        root.Field("buffers").Len(),
	}
	if binary && a.hasChunk() {
		a.Data.buffer, a.Data.start = 0, int(stream{f.bin}.padded(0).size())
	}
	return a
}

// hasChunk reports whether the file's first buffer is its binary chunk.
func (a *Addition) hasChunk() bool {
	buffers := a.f.Root().Field("buffers")
	return a.f.bin != nil && buffers.Len() > 0 && !buffers.item(0).Field("uri").Exists()
}

// Write writes the file with the animation added.
func (a *Addition) Write(w io.Writer) error {
	a.edits = nil
	bin := a.placeData()
	a.extend("bufferViews", encodeItems(a.f, a.Data.Views))
	a.extend("accessors", encodeItems(a.f, a.Data.Accessors))
	a.extend("animations", a.encodeAnimation())
	a.replaceMatrices()
	a.dropExtensions()
	for _, object := range a.Empty {
		a.replaceMembers(object, "", slices.Collect(maps.Keys(maps.Collect(object.Members())))...)
	}
	text := a.splice()
	switch {
	case a.f.err != nil:
		return a.f.err
	case !a.binary:
		return text.writeTo(w)
	case a.f.rest != nil:
		return writeGLB(w, text, bin, stream{a.f.rest})
	}
	return writeGLB(w, text, bin, nil)
}

// placeData gives the new bytes a buffer, and returns the output's binary chunk.
// Only the first buffer can be that chunk; any other is embedded in the JSON.
func (a *Addition) placeData() (bin stream) {
	data := a.Data.stream()
	first := a.f.Root().Field("buffers").item(0)
	switch {
	case a.binary && a.hasChunk():
		a.replaceMembers(first, fmt.Sprintf(`"byteLength":%d`, a.Data.start+a.Data.size), "byteLength")
		return append(stream{a.f.bin}.padded(0), data...)
	case a.binary && a.Data.buffer == 0:
		a.extend("buffers", fmt.Sprintf(`{"byteLength":%d}`, a.Data.size))
		return data
	case a.hasChunk():
		a.replaceMembers(first, a.embed(stream{a.f.bin}), "byteLength", "uri")
	}
	a.extend("buffers", "{"+a.embed(data)+"}")
	return nil
}

// embed returns the members of a buffer that holds data in its URI.
func (a *Addition) embed(data stream) string {
	var b strings.Builder
	fmt.Fprintf(&b, `"byteLength":%d,"uri":"data:application/octet-stream;base64,`, data.size())
	encoder := base64.NewEncoder(base64.StdEncoding, &b)
	a.f.check(data.writeTo(encoder))
	a.f.check(encoder.Close())
	b.WriteByte('"')
	return b.String()
}

// encodeItems returns a JSON array without its brackets.
func encodeItems[T any](f *File, items []T) string {
	text, err := json.Marshal(items)
	if f.check(err); err != nil || len(items) == 0 {
		return ""
	}
	return string(text[1 : len(text)-1])
}

// encodeAnimation copies what is kept of the base clip as text, so that morph
// weights, extensions and the original keys survive.
func (a *Addition) encodeAnimation() string {
	channels := []string{encodeItems(a.f, a.Animation.Channels)}
	samplers := []string{encodeItems(a.f, a.Animation.Samplers)}
	if a.Base >= 0 {
		own := map[Target]bool{}
		for _, c := range a.Animation.Channels {
			own[c.Target] = true
		}
		base := a.f.Root().Field("animations").item(a.Base)
		baseSamplers, nodes := base.Field("samplers").List(), a.f.Root().Field("nodes").Len()
		for _, c := range base.Field("channels").Items() {
			target, moves := readTarget(c.Field("target"), nodes)
			if s, ok := c.Field("sampler").Index(len(baseSamplers), "samplers"); ok && !(moves && own[target]) {
				index := len(a.Animation.Samplers) + len(samplers) - 1
				channels = append(channels, withMembers(c, fmt.Sprintf(`"sampler":%d`, index), "sampler"))
				samplers = append(samplers, string(baseSamplers[s].Raw()))
			}
		}
	}
	return fmt.Sprintf(`{"name":%s,"channels":[%s],"samplers":[%s]}`,
		encodeItems(a.f, []string{a.Animation.Name}), strings.Join(channels, ","), strings.Join(samplers, ","))
}

// replaceMatrices respells the animated nodes that have a matrix, which glTF forbids.
func (a *Addition) replaceMatrices() {
	animated := map[int]bool{}
	for _, c := range a.Animation.Channels {
		animated[c.Target.Node] = true
	}
	for i, node := range a.f.Root().Field("nodes").Items() {
		if !animated[i] || !node.Field("matrix").Exists() {
			continue
		}
		p := readPose(node)
		members := fmt.Sprintf(`"translation":[%v,%v,%v],"rotation":[%v,%v,%v,%v],"scale":[%v,%v,%v]`,
			p.Pos.X, p.Pos.Y, p.Pos.Z, p.Rot.X, p.Rot.Y, p.Rot.Z, p.Rot.W, p.Scale.X, p.Scale.Y, p.Scale.Z)
		a.replaceMembers(node, members, "matrix", Translation, Rotation, Scale)
	}
}

func (a *Addition) dropExtensions() {
	dropped := func(name Value) bool { return slices.Contains(a.DropExtensions, name.Text()) }
	var emptied []string // glTF forbids an empty list
	for _, key := range []string{"extensions", "extensionsUsed", "extensionsRequired"} {
		if a.remove(a.f.Root().Field(key), dropped) {
			emptied = append(emptied, key)
		}
	}
	a.remove(a.f.Root(), func(key Value) bool { return slices.ContainsFunc(emptied, key.spells) })
}

// remove takes items out of an array, or members out of an object by their keys. If that is all of them, it
// changes nothing and returns true.
func (a *Addition) remove(container Value, drop func(Value) bool) (all bool) {
	if !container.is("{[", "an object or an array") {
		return false
	}
	stride := uint32(1)
	if !container.IsArray() {
		stride = 2
	}
	var edits []edit
	var kept bool
	var end uint32 // of the entry before
	for i, first := range container.children {
		if uint32(i)%stride != 0 {
			continue
		}
		last := a.f.tokens.at(first.token + stride - 1)
		switch start := a.f.tokens.at(first.token).start; {
		case !drop(first):
			if !kept && len(edits) > 0 {
				edits[len(edits)-1].end = start // with the comma before the first that stays
			}
			kept = true
		case i == 0:
			edits = append(edits, edit{start: start, end: last.end})
		default:
			edits = append(edits, edit{start: end, end: last.end})
		}
		end = last.end
	}
	if kept {
		a.edits = append(a.edits, edits...)
	}
	return !kept && len(edits) > 0
}

// withMembers returns an object's text without the dropped keys, and with new members at its end.
func withMembers(object Value, members string, drop ...string) string {
	text := []byte{'{'}
	for i, key := range object.children {
		if i%2 == 0 && !slices.ContainsFunc(drop, key.spells) {
			value := Value{f: object.f, token: key.token + 1}
			text = append(text, bytes.Join([][]byte{key.Raw(), value.Raw()}, []byte{':'})...)
			text = append(text, ',')
		}
	}
	return string(text) + members + "}"
}

func (a *Addition) replaceMembers(object Value, members string, drop ...string) {
	if object.is("{", "an object") {
		t := a.f.tokens.at(object.token)
		a.edits = append(a.edits, edit{t.start, t.end, withMembers(object, members, drop...)})
	} else {
		object.Failf("is null, not an object")
	}
}

// extend appends items to a top-level array, which it makes if need be.
func (a *Addition) extend(key, items string) {
	list := a.f.Root().Field(key)
	t := a.f.tokens.at(list.token)
	switch {
	case list.missing != "":
		a.edits = append(a.edits, edit{t.end - 1, t.end - 1, fmt.Sprintf(`,%q:[%s]`, key, items)})
	case list.Len() == 0:
		a.edits = append(a.edits, edit{t.start, t.end, "[" + items + "]"})
	default:
		a.edits = append(a.edits, edit{t.end - 1, t.end - 1, "," + items})
	}
}

// splice returns the JSON with the edits made, and without its padding.
func (a *Addition) splice() (text stream) {
	slices.SortStableFunc(a.edits, func(x, y edit) int { return cmp.Compare(x.start, y.start) })
	var at uint32
	for _, e := range a.edits {
		text = append(text, a.f.section(at, e.start), sectionOf([]byte(e.text)))
		at = e.end
	}
	return append(text, a.f.section(at, a.f.tokens.at(0).end))
}
