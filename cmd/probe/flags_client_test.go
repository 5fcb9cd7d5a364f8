package main

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/cmd/probe/internal/k8s"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/reports"
)

func TestEveryClientSettingIsDeclared(t *testing.T) {
	for _, holder := range []reflect.Type{reflect.TypeFor[client.Options](), reflect.TypeFor[dispatch.Settings]()} {
		for field := range holder.Fields() {
			declares := func(d dispatch.Declaration) bool { return d.Field == field.Name }
			// The batch window's "off" has a field of its own.
			if !slices.ContainsFunc(dispatch.Declarations, declares) && !strings.HasSuffix(field.Name, "Batching") {
				t.Errorf("%v.%s has no row in dispatch.Declarations", holder, field.Name)
			}
		}
	}
}

func TestEveryClientSettingReachesTheRecordTheReportAndThePods(t *testing.T) {
	samples := map[reflect.Type]string{
		reflect.TypeFor[int](): "7", reflect.TypeFor[float64](): "0.7", reflect.TypeFor[string](): "huncho",
		reflect.TypeFor[time.Duration](): "7s",
	}
	for _, d := range dispatch.Declarations {
		t.Run(string(d.Name), func(t *testing.T) {
			name, text := string(d.Name), samples[d.In(dispatch.Settings{}).Type()]
			varied, err := with(harness.Variant{Config: harness.Config{Simulate: true, Out: t.TempDir()}}, name, text)
			if err != nil {
				t.Fatal(err)
			}
			if _, err := harness.Run(t.Context(), varied.Config); err != nil {
				t.Fatal(err)
			}
			stored, err := harness.Report(harness.ReportOptions{}, varied.Config.Out)
			if err != nil {
				t.Fatal(err)
			}
			s := stored.Summary
			if got := fmt.Sprint(d.In(s.Run.Client)); got != text || dispatch.Check(s.Run.Client) != nil {
				t.Errorf("the record has %s in %+v", got, s.Run.Client)
			}
			var report strings.Builder
			if err := reports.WriteMarkdown(&report, s); err != nil {
				t.Fatal(err)
			}
			_, setup, _ := strings.Cut(report.String(), "**client:**")
			setup, _, _ = strings.Cut(setup, "\n")
			if !strings.Contains(setup, strings.TrimSuffix(text, "s")) {
				t.Errorf("the report has %q", setup)
			}

			f := newRunFlags()
			given := recordFlags(f.set)
			if err := f.set.Set(name, text); err != nil {
				t.Fatal(err)
			}
			plan, err := harness.Prepare(f.config)
			if err != nil {
				t.Fatal(err)
			}
			var job k8s.Job
			if err := carry(&job, f.config, plan, *given); err != nil || !strings.Contains(fmt.Sprint(job), name+"="+text) {
				t.Errorf("the pods get %v (%v)", job, err)
			}
		})
	}
}
