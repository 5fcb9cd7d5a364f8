package wire

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/jev"
)

// The Vercel AI Gateway's wires.
var (
	// Evaluation is the AI SDK's up to 7.0.127.
	Evaluation = &Wire{
		Name: "ai-sdk-evaluation", Path: "/v4/ai/evaluation-model", Model: vercelModel, servedOnly: true,
		spelling: aiSDKSpelling, models: vercelModels, modelInHeader: true, anonymous: true,
		endReply: withMetadata(sdkMembers), AppendRefusal: appendVercelRefusal,
	}
	// Decision is the AI SDK's since.
	Decision = &Wire{
		Name: "ai-sdk-decision", Path: "/v4/ai/decision-model", Model: vercelModel, servedOnly: true,
		spelling: aiSDKSpelling, models: vercelModels, modelInHeader: true, stateParts: true,
		endReply: withMetadata(sdkMembers), AppendRefusal: appendVercelRefusal,
	}
	// Vercel is for plain HTTP clients.
	Vercel = &Wire{
		Name: "vercel", Path: "/v1/evaluate", Model: vercelModel,
		spelling: vercelSpelling, models: vercelModels,
		endReply: withMetadata(`"providerMetadata":`), AppendRefusal: appendVercelRefusal,
	}
	// VercelTypeSafe is for TypeSafe's SDK. LiteLLM has its path too, and takes only TypeSafe's names of the model.
	VercelTypeSafe = &Wire{
		Name: "vercel-typesafe", Path: "/typesafe/v1/systemone", Model: latestAlias, Preset: typeSafePreset,
		spelling: typeSafeSpelling, models: regexp.MustCompile(`^(` + vercelNames + `|` + typeSafeNames + `)$`),
		endReply: withMetadata(`"provider_metadata":`), AppendRefusal: appendVercelTypeSafeRefusal,
	}
)

const (
	vercelModel = "typesafe-ai/jev"
	vercelNames = vercelModel + `(-\d+(\.\d+)*)?`
)

var (
	vercelModels   = regexp.MustCompile(`^` + vercelNames + `$`)
	aiSDKSpelling  = &spelling{boolean: "boolean", probability: "probability"}
	vercelSpelling = &spelling{boolean: "boolean", probability: "probability", confidence: true, rounding: toHundredths}
)

const sdkMembers = `"rounding":{"probabilityDecimals":2,"scoreDecimals":2},"warnings":[],"providerMetadata":`

// withMetadata ends replies in which this text comes between the usage and the metadata.
func withMetadata(between string) replyWriter {
	return func(dst []byte, r *jev.Request, reply *gateway.Reply, stamp Stamp) []byte {
		dst = append(append(dst, "},"...), between...)
		return append(appendMetadata(dst, r, reply, stamp), '}')
	}
}

func appendMetadata(dst []byte, r *jev.Request, reply *gateway.Reply, stamp Stamp) []byte {
	dst = append(dst, `{"typesafe":{"confidence":{`...)
	for i, q := range r.Questions {
		a := &reply.Answers[i]
		if q.Type != jev.Boolean && a.Invalid == "" {
			dst = appendHundredths(appendKey(dst, q.ID), a.Confidence)
		}
	}
	dst = appendQuoted(append(dst, `}},"gateway":{"routing":{"originalModelId":`...), r.Model)
	dst = append(dst, `,"resolvedProvider":"typesafe-ai","canonicalSlug":"typesafe-ai/jev",`+
		`"finalProvider":"typesafe-ai","modelAttemptCount":1,"totalProviderAttemptCount":1,`+
		`"modelAttempts":[{"canonicalSlug":"typesafe-ai/jev","success":true,"providerAttemptCount":1,`+
		`"providerAttempts":[{"provider":"typesafe-ai","credentialType":"system","success":true,"startTime":`...)
	end := stamp.Time.UnixMilli()
	dst = strconv.AppendInt(dst, end-reply.Provider.Milliseconds(), 10)
	dst = strconv.AppendInt(append(dst, `,"endTime":`...), end, 10)
	dst = append(dst, `,"statusCode":200}]}]},"cost":"`...)
	start := len(dst)
	dst = appendDollars(dst, reply.Cost)
	cost := dst[start:]
	dst = append(append(dst, `","marketCost":"`...), cost...)
	dst = append(append(dst, `","surchargeCost":"0","gatewayCost":"`...), cost...)
	dst = strconv.AppendUint(append(dst, `","generationId":"gen_mock`...), stamp.ID, 10)
	return append(dst, `"}}`...)
}

func appendVercelRefusal(dst []byte, r *Refusal) (body []byte, status int) {
	dst = appendQuoted(append(dst, `{"error":{"message":`...), r.Message)
	dst = appendQuoted(append(dst, `,"type":`...), r.kind)
	return append(append(dst, r.extra...), "}}"...), r.Status
}

// appendVercelTypeSafeRefusal passes the provider's errors on. The gateway's own are flat.
func appendVercelTypeSafeRefusal(dst []byte, r *Refusal) (body []byte, status int) {
	if r.upstream {
		return appendTypeSafeRefusal(dst, r)
	}
	dst = appendQuoted(append(dst, `{"message":`...), r.Message)
	dst = appendQuoted(append(dst, `,"error_type":`...), strings.Replace(r.kind, "request_error", "request", 1))
	return append(dst, '}'), r.Status
}
