package semantic

import "reflect"

// clone copies a part of a Spec, with every slice and map in its exported fields.
func clone[T any](v T) T {
	unshare(reflect.ValueOf(&v).Elem())
	return v
}

func unshare(v reflect.Value) {
	switch {
	case !v.CanSet() || v.IsZero():
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			unshare(v.Field(i))
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			unshare(v.Index(i))
		}
	case v.Kind() == reflect.Map:
		copied := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, shared := range v.Seq2() {
			element := reflect.New(shared.Type()).Elem()
			element.Set(shared)
			unshare(element)
			copied.SetMapIndex(key, element)
		}
		v.Set(copied)
	}
}
