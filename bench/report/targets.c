/* The file has an entry for each row that a target covers. The page shows the worst of them. */
#include "section.h"

#include "bench/harness/targets.h"

#include <string.h>

static bool has(const json_t *entry, const char *key, const char *value)
{
    return strcmp(results_text(entry, key), value) == 0;
}

/* Over 1 past the limit; 0 if not measured. */
static double strain_of(const json_t *entry)
{
    const json_t *measured = json_object_get(entry, "measured");
    const double ratio =
        json_number_value(measured) / json_number_value(json_object_get(entry, "limit"));
    return !measured ? 0 : has(entry, "relation", "at_least") ? 1 / ratio : ratio;
}

static bool is_worse(const json_t *entry, const json_t *other)
{
    if (has(entry, "status", "missed") != has(other, "status", "missed"))
        return has(entry, "status", "missed");
    return strain_of(entry) > strain_of(other);
}

/* The worst entry of the study's next target from *next on, or null at the end. */
static const json_t *next_target(const results *all, const result_study *study, size_t *next)
{
    const json_t *worst = NULL;
    for (; *next < json_array_size(all->targets); ++*next) {
        const json_t *entry = json_array_get(all->targets, *next);
        if (worst && !(has(entry, "study", results_text(worst, "study")) &&
                       has(entry, "text", results_text(worst, "text"))))
            break;
        if ((!study || has(entry, "study", study->name)) && (!worst || is_worse(entry, worst)))
            worst = entry;
    }
    return worst;
}

target_tally targets_of(const results *all, const result_study *study, bool noise_floors)
{
    target_tally tally = {0, 0};
    size_t next = 0;
    for (const json_t *target; (target = next_target(all, study, &next));)
        if (has(target, "text", BENCH_NOISE_TARGET) == noise_floors) {
            tally.met += has(target, "status", "met");
            tally.judged += has(target, "status", "met") || has(target, "status", "missed");
        }
    return tally;
}

static void put_target(FILE *out, const json_t *target)
{
    const json_t *measured = json_object_get(target, "measured");
    const bool met = has(target, "status", "met"), missed = has(target, "status", "missed");
    markup(out, "<li><span class=\"badge %s\">%s</span><span>%s",
           met      ? "good"
           : missed ? "bad"
                    : "",
           met || missed ? results_text(target, "status") : "not measured",
           results_text(target, "text"));
    if (json_is_number(measured))
        markup(out, " <small>%s against a limit of %s, at worst, in <code>%s</code></small>",
               phrase_of("%.4g", json_number_value(measured)).text,
               phrase_of("%g", json_number_value(json_object_get(target, "limit"))).text,
               results_text(target, "name"));
    else
        markup(out, " <small>%s</small>", results_text(target, "reason"));
    markup(out, "</span></li>\n");
}

void section_targets(FILE *out, const results *all, const result_study *study)
{
    const target_tally speed = targets_of(all, study, false), noise = targets_of(all, study, true);
    if (speed.judged + noise.judged == 0)
        return;
    markup(out, "<details%s><summary>Targets: %zu of %zu met%s</summary><ul class=\"targets\">\n",
           speed.met + noise.met < speed.judged + noise.judged ? " open" : "", speed.met,
           speed.judged, noise.met < noise.judged ? "; the noise is over 1%" : "");
    size_t next = 0;
    for (const json_t *target; (target = next_target(all, study, &next));)
        put_target(out, target);
    markup(out, "</ul></details>\n");
}
