package cli

import (
	"encoding"
	"encoding/json"
	"flag"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/cmd/readback/internal/gatebench"
	"github.com/readbackgo/readback-go/internal/listing"
)

// documents are the JSON that the command itself defines. The API listing has that of public types.
var documents = map[string]any{
	"ask out": askOutput{}, "catalog check out": catalogReport{}, "check in": checkInput{},
	"eval agent --injections out": injectionReport{}, "eval gate out": gatebench.Report{}, "eval gate --misses out": missLine{},
	"guard in": guardLine{}, "guard out": guardReply{}, "log check out": logVerdict{},
	"numbers in": numbersRequest{}, "numbers out": numbersReply{},
	"redact in": redactLine{}, "redact out": redaction{}, "scan out": leak{},
}

// Each line of the listing is something that a script may rely on.
func TestContract(t *testing.T) {
	current := []string{fmt.Sprintf("exit: passed %d, rejected %d, usage %d", exitPassed, exitRejected, exitUsage)}
	for name, c := range commands {
		current = append(current, strings.TrimSpace("readback "+name+" "+c.args))
		flags := flag.NewFlagSet(name, flag.ContinueOnError)
		c.setup(flags)
		flags.VisitAll(func(f *flag.Flag) {
			line := "readback " + name + " --" + f.Name
			if takesValue(f) {
				line += "=" + f.DefValue
			}
			current = append(current, line)
		})
	}
	for name, document := range documents {
		current = append(current, jsonKeys("json "+name+": ", reflect.TypeOf(document))...)
	}
	for _, line := range listing.Check(t, "testdata/command.txt", current) {
		t.Errorf("not yet listed; run go test ./cmd/readback/internal/cli -run TestContract -update: %s", line)
	}
}

// jsonKeys gives the path and kind of each value. It stops at a type of a public package.
func jsonKeys(path string, t reflect.Type) []string {
	switch {
	case t.Kind() == reflect.Pointer:
		return jsonKeys(path, t.Elem())
	case t.Implements(reflect.TypeFor[json.Marshaler]()), t.Implements(reflect.TypeFor[encoding.TextMarshaler]()),
		t.Kind() == reflect.Struct && !strings.Contains(t.PkgPath(), "/internal/"):
		return []string{path + " is " + t.String()}
	case t.Kind() == reflect.Slice:
		return jsonKeys(path+"[]", t.Elem())
	case t.Kind() == reflect.Interface:
		return []string{path + " is any value"}
	case t.Kind() != reflect.Struct:
		return []string{path + " is " + jsonKind(t)}
	}
	var keys []string
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.Anonymous && name == "" {
			keys = append(keys, jsonKeys(path, field.Type)...)
		} else if field.IsExported() && name != "-" {
			keys = append(keys, jsonKeys(path+"."+name, field.Type)...)
		}
	}
	return keys
}
