//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A testPod is as much of one as it takes to run it.
type testPod struct {
	Metadata struct {
		Name        string
		Annotations map[string]string
	}
	Spec struct {
		RestartPolicy string
		Containers    []struct {
			Args         []string
			Env          []podVariable
			VolumeMounts []struct{ Name, MountPath string }
		}
		Volumes []podVolume
	}
}

type podVariable struct {
	Name      string
	ValueFrom struct {
		FieldRef     *struct{ FieldPath string }
		SecretKeyRef struct{ Name, Key string }
	}
}

type podVolume struct {
	Name                  string
	PersistentVolumeClaim *struct{ ClaimName string }
	ConfigMap             struct {
		Name  string
		Items []struct{ Key, Path string }
	}
}

// Pods waits until the job has at least n pods, and returns them all, in order of their names.
func (c *testCluster) Pods(job string, n int) []testPod {
	var list struct{ Items []testPod }
	c.await(func() error {
		if c.get(&list, "pods", "-l=job-name="+job); len(list.Items) < n {
			return fmt.Errorf("the job %s has %d pods, not %d", job, len(list.Items), n)
		}
		return nil
	})
	return list.Items
}

var podReference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// Command is the pod's container as a local process of the image's entry point.
// Its volumes are local folders, and paths in its flags point to them.
func (c *testCluster) Command(p testPod, entryPoint string) *exec.Cmd {
	container := p.Spec.Containers[0]
	cmd := exec.CommandContext(c.t.Context(), entryPoint)
	cmd.Dir, cmd.Env = c.t.TempDir(), []string{}
	values := map[string]string{"$$": "$"}
	for _, v := range container.Env {
		value := c.value(p, v)
		values["$("+v.Name+")"], cmd.Env = value, append(cmd.Env, v.Name+"="+value)
	}
	var mounts []string
	for _, m := range container.VolumeMounts {
		v := p.Spec.Volumes[slices.IndexFunc(p.Spec.Volumes, func(v podVolume) bool { return v.Name == m.Name })]
		mounts = append(mounts, "="+m.MountPath+"/", "="+c.mount(v)+"/")
	}
	for _, arg := range container.Args {
		arg = podReference.ReplaceAllStringFunc(arg, func(text string) string {
			if value, ok := values[text]; ok {
				return value
			}
			return text
		})
		cmd.Args = append(cmd.Args, strings.NewReplacer(mounts...).Replace(arg))
	}
	return cmd
}

func (c *testCluster) value(p testPod, v podVariable) string {
	if field := v.ValueFrom.FieldRef; field != nil {
		// The index is in a label and in an annotation, under one key.
		return p.Metadata.Annotations[strings.Split(field.FieldPath, "'")[1]]
	}
	var secret struct{ Data map[string][]byte }
	c.get(&secret, "secret", v.ValueFrom.SecretKeyRef.Name)
	value, ok := secret.Data[v.ValueFrom.SecretKeyRef.Key]
	if !ok {
		c.t.Fatalf("the Secret lacks %s", v.ValueFrom.SecretKeyRef.Key)
	}
	return string(value)
}

// mount lays a ConfigMap out as the kubelet does: behind links into a hidden folder.
func (c *testCluster) mount(v podVolume) string {
	if claim := v.PersistentVolumeClaim; claim != nil {
		return filepath.Join(c.Claims, claim.ClaimName)
	}
	var files struct{ Data map[string]string }
	c.get(&files, "configmap", v.ConfigMap.Name)
	dir, linked := c.t.TempDir(), map[string]bool{}
	mustSucceed(c.t, os.Symlink("..version", filepath.Join(dir, "..data")))
	for _, item := range v.ConfigMap.Items {
		c.write(filepath.Join(dir, "..version", item.Path), []byte(files.Data[item.Key]))
		if top, _, _ := strings.Cut(item.Path, "/"); !linked[top] {
			linked[top] = true
			mustSucceed(c.t, os.Symlink(filepath.Join("..data", top), filepath.Join(dir, top)))
		}
	}
	return dir
}

// SetPhase reports a pod as Running, Succeeded or Failed.
func (c *testCluster) SetPhase(p testPod, phase string) {
	c.Kubectl("", "patch", "pod", p.Metadata.Name, "--subresource=status", "--type=merge", `--patch={"status":{"phase":"`+phase+`"}}`)
}

// AwaitJob waits until a field of the job, such as .status.succeeded, reads as wanted.
func (c *testCluster) AwaitJob(job, field, want string) {
	c.t.Helper()
	c.await(func() error {
		if got := c.Kubectl("", "get", "job", job, "-o=jsonpath={"+field+"}"); got != want {
			return fmt.Errorf("%s of the job %s is %q, not %q", field, job, got, want)
		}
		return nil
	})
}
