/* The cards that answer one question each. A card whose study did not run is left out. */
#include "section.h"

#include <ctype.h>
#include <string.h>

typedef struct card {
    const result_study *study; /* Where its question leads. */
    const char *question;
    phrase answer;
    const char *class;
    const char *note; /* What the answer is of, or what to do about it. */
} card;

/* A card that answers with a gap; `worst` if that is the worst of several. */
static card gap_card(const result_study *study, const char *question, gap cost, bool worst,
                     const char *note)
{
    phrase answer = phrase_of("%s%s", worst && cost.sign > 0 ? "up to " : "", gap_text(cost).text);
    answer.text[0] = (char)toupper((unsigned char)answer.text[0]);
    return (card){study, question, answer, cost.sign ? gap_class(cost) : "", note};
}

static void begin_card(FILE *out, const results *all, card top)
{
    markup(out,
           "<article><h3><a href=\"#study%zu\">%s</a></h3><p class=\"answer %s\">%s</p>"
           "<p class=\"note\">%s</p><ul>\n",
           (size_t)(top.study - all->studies), top.question, top.class, top.answer.text, top.note);
}

static void put_fact(FILE *out, const char *label, phrase value, const char *class)
{
    markup(out, "<li><span>%s</span> <b class=\"%s\">%s</b></li>\n", label, class, value.text);
}

static void put_item(FILE *out, const char *label, gap difference)
{
    if (difference.group)
        put_fact(out, label, gap_text(difference), gap_class(difference));
}

static void end_card(FILE *out)
{
    markup(out, "</ul></article>\n");
}

/* ---- The bound ---- */

static const char AGAINST_RAW[] = "A descriptor, against a raw pointer.";

static void put_count(FILE *out, const char *label, gap cost, enum result_count kind)
{
    const double with = cost.row->counts[kind], without = cost.against->counts[kind];
    if (with >= 0 && without >= 0)
        put_fact(out, label, phrase_of("%.0f against %.0f", with, without), "");
}

static void put_single(FILE *out, const results *all)
{
    const result_study *study = results_study(all, "single");
    const gap cost = gap_worst(study, "*", DESCRIPTORS, "raw");
    if (!cost.group)
        return;
    begin_card(out, all,
               gap_card(study, "What does loading the bound cost on a single access?", cost, false,
                        AGAINST_RAW));
    put_count(out, all->on_gpu ? "Instructions" : "Instructions, on a GPU", cost,
              COUNT_INSTRUCTIONS);
    put_count(out, all->on_gpu ? "Loads" : "Loads, on a GPU", cost, COUNT_LOADS);
    put_item(out, "With a fixed bound", gap_worst(study, "*", "fixed_0", "raw"));
    end_card(out);
}

static void put_loop(FILE *out, const results *all)
{
    const result_study *study = results_study(all, "loop");
    const gap cost = gap_worst(study, "*", DESCRIPTORS, "raw");
    if (!cost.group)
        return;
    begin_card(out, all,
               gap_card(study, "What does loading it cost in a loop?", cost, true, AGAINST_RAW));
    put_item(out, "Reading only", gap_worst(study, "streaming cached", DESCRIPTORS, "raw"));
    put_item(out, "A store may alias it", gap_worst(study, "*_aliased", DESCRIPTORS, "raw"));
    put_item(out, "The same, loaded once",
             gap_worst(study, "*_aliased", "descriptor_hoisted", "raw"));
    end_card(out);
}

/* The point of a sweep from which a descriptor's loss no longer matters. */
static void put_fading(FILE *out, const result_study *study)
{
    const result_case *faded = NULL;
    sweep line;
    if (!study || study->case_count == 0 || !sweep_gather(&line, study, study->cases->axis))
        return;
    for (size_t i = line.point_count; i-- > 0; faded = line.points[i]) {
        const gap cost = gap_worst_in(line.points[i], DESCRIPTORS, "raw");
        if (!cost.group || gap_matters(cost))
            break;
    }
    if (faded && faded != line.points[0])
        put_fact(out, "It fades by", phrase_of("%s %s", sweep_value_text(faded).text, faded->axis),
                 "");
}

static void put_scattered(FILE *out, const results *all)
{
    const result_study *study = results_study(all, "scattered");
    const gap cost = gap_worst(study, "*", DESCRIPTORS, "raw");
    if (!cost.group)
        return;
    begin_card(
        out, all,
        gap_card(study, "What does loading it cost across many arrays?", cost, true, AGAINST_RAW));
    put_item(out, "Bounds beside the data", gap_worst(study, "*", "descriptor_beside", "raw"));
    put_item(out, "Bounds apart", gap_worst(study, "*", "descriptor_apart", "raw"));
    put_fading(out, results_study(all, "accesses"));
    end_card(out);
}

static void put_real_code(FILE *out, const results *all)
{
    const result_study *stencil = results_study(all, "stencil"), *mg = results_study(all, "mg");
    const gap in_stencil = gap_worst(stencil, "*", "dynamic", "fixed");
    const gap in_mg = gap_worst(mg, "*", "dynamic", "fixed");
    const gap cost = gap_worse(in_stencil, in_mg);
    if (!cost.group)
        return;
    begin_card(out, all,
               gap_card(cost.row == in_mg.row ? mg : stencil,
                        "What do inline bounds cost in real code?", cost, true,
                        "OFFLESS_ANY in three dimensions, against fixed bounds."));
    put_item(out, "NAS MG, a whole program", in_mg);
    put_item(out, "Stencils", in_stencil);
    end_card(out);
}

/* ---- The build ---- */

static void put_checks(FILE *out, const results *all)
{
    static const struct {
        const char *study, *checked, *unchecked, *work;
    } pairs[] = {{"mg", "checked", "fixed", "NAS MG, a whole program"},
                 {"stencil", "checked", "fixed", "Stencils"},
                 {"switches", "optimised_inlined", "all", "A loop that only indexes"}};
    enum { PAIR_COUNT = sizeof pairs / sizeof *pairs };
    gap costs[PAIR_COUNT];
    size_t worst = 0, measured = 0;
    for (size_t i = 0; i < PAIR_COUNT; i++) {
        costs[i] = gap_worst(results_study(all, pairs[i].study), "*", pairs[i].checked,
                             pairs[i].unchecked);
        measured += costs[i].group != NULL;
        worst = gap_worse(costs[worst], costs[i]).row == costs[worst].row ? worst : i;
    }
    if (measured == 0)
        return;
    begin_card(out, all,
               gap_card(results_study(all, pairs[worst].study), "What do index checks cost?",
                        costs[worst], measured > 1,
                        gap_matters(costs[worst])
                            ? "Keep them while you develop, and build with -DNDEBUG for speed."
                            : "Leave them on."));
    for (size_t i = 0; i < PAIR_COUNT; i++)
        put_item(out, pairs[i].work, costs[i]);
    end_card(out);
}

static void put_switches(FILE *out, const results *all)
{
    const result_study *study = results_study(all, "switches");
    const gap cost = gap_worst(study, "*", "none", "all");
    if (!cost.group)
        return;
    begin_card(out, all,
               gap_card(study, "What does a debug build cost?", cost, false,
                        "Against one that is optimised, inlined and unchecked."));
    put_item(out, "Only not optimised", gap_worst(study, "*", "unchecked_inlined", "all"));
    put_item(out, "Only not inlined", gap_worst(study, "*", "unchecked_optimised", "all"));
    put_item(out, "Only checked", gap_worst(study, "*", "optimised_inlined", "all"));
    end_card(out);
}

/* ---- Layouts ---- */

static const struct {
    const char *variant, *name;
} layouts[] = {{"soa", "SoA"}, {"aos", "AoS"}, {"aosoa", "AoSoA"}};
enum { LAYOUT_COUNT = sizeof layouts / sizeof *layouts };

/* The most that a layout loses to another in some cases, as a ratio; 1 if it never does. */
static double regret_of(const result_study *study, const char *cases, size_t layout)
{
    gap worst = {0};
    for (size_t other = 0; other < LAYOUT_COUNT; other++)
        worst = gap_worse(worst,
                          gap_worst(study, cases, layouts[layout].variant, layouts[other].variant));
    return gap_matters(worst) ? worst.ratio.value : 1;
}

/* The layout with the least to lose. A lead of under 5% leaves it to the earlier. */
static size_t best_layout(const result_study *study, const char *cases)
{
    size_t best = 0;
    for (size_t i = 1; i < LAYOUT_COUNT; i++)
        if (1.05 * regret_of(study, cases, i) < regret_of(study, cases, best))
            best = i;
    return best;
}

static void put_layout_choice(FILE *out, const result_study *study, const char *label,
                              const char *cases)
{
    const size_t best = best_layout(study, cases), rival = best == 1 ? 0 : 1;
    const gap margin = gap_worst(study, cases, layouts[rival].variant, layouts[best].variant);
    if (!margin.group)
        return;
    markup(out, "<li><span>%s</span> <b>%s</b>", label, layouts[best].name);
    if (margin.sign > 0)
        markup(out, "<small>%s is up to %s</small>", layouts[rival].name, gap_text(margin).text);
    markup(out, "</li>\n");
}

static void put_layout(FILE *out, const results *all)
{
    const result_study *study = results_study(all, "layout");
    if (!gap_worst(study, "*_sequential", "aos", "soa").group ||
        !gap_worst(study, "*_random", "aos", "soa").group)
        return;
    const char *in_order = layouts[best_layout(study, "*_sequential")].name;
    const char *at_random = layouts[best_layout(study, "*_random")].name;
    begin_card(out, all,
               (card){study, "Which layout should records have?",
                      in_order == at_random
                          ? phrase_of("%s", in_order)
                          : phrase_of("%s in order, %s at random", in_order, at_random),
                      "", "The one that loses least over all sizes of record."});
    put_layout_choice(out, study, "A few fields, in order", "*_few_sequential");
    put_layout_choice(out, study, "All fields, in order", "*_all_sequential");
    put_layout_choice(out, study, "A few fields, at random", "*_few_random");
    put_layout_choice(out, study, "All fields, at random", "*_all_random");
    end_card(out);
}

/* ---- The rest ---- */

static void put_restrict(FILE *out, const results *all)
{
    const result_study *study = results_study(all, "dot");
    const gap gain = gap_worst(study, "bounded", "offless_restrict", "offless");
    if (!gain.group)
        return;
    gap rival = {0};
    for (size_t i = 0; i < gain.group->row_count; i++)
        if (&gain.group->rows[i] != gain.row && !gain.group->rows[i].twin)
            rival = gap_worse(rival, gap_between(gain.group, gain.row, &gain.group->rows[i]));
    begin_card(out, all,
               gap_card(study, "What can OFFLESS_RESTRICT gain?", gain, false,
                        gain.row->optimised_away
                            ? "In a loop of dot products, out of which the compiler can then move "
                              "the loads and stores. Expect less elsewhere."
                            : "In a loop of dot products that stores between its loads."));
    put_count(out, "Loads in the code", gain, COUNT_LOADS);
    put_item(out, "Against the fastest rival", rival);
    end_card(out);
}

static void put_whole_arrays(FILE *out, const results *all)
{
    const result_study *study = results_study(all, "copy");
    const gap plain = gap_worst(study, "contiguous", "offless", "memcpy");
    if (!plain.group)
        return;
    begin_card(out, all,
               gap_card(study, "Is offless_copy as fast as a flat copy?", plain, false,
                        all->on_gpu ? "On dense data, against cudaMemcpy."
                                    : "On dense data, against memcpy."));
    put_item(out, "An interior, against cudaMemcpy3D",
             gap_worst(study, "interior", "offless", "memcpy3d"));
    put_item(out, "Reordering, against a plain loop",
             gap_worst(study, "reordered", "offless", "plain"));
    put_item(out, "A sum, against CUB",
             gap_worst(results_study(all, "reduce"), "float double", "sum", "cub"));
    end_card(out);
}

static void put_ada(FILE *out, const results *all)
{
    const result_study *study = results_study(all, "ada");
    const gap fixed = gap_worst(study, "*", "fixed_0", "gnat_fixed");
    const gap held = gap_worst(study, "*", "dynamic", "gnat_dynamic");
    const gap loaded = gap_worst(study, "*", "descriptor", "gnat_dynamic");
    if (!fixed.group || !held.group)
        return;
    const char *answer = gap_matters(gap_worse(fixed, held)) ? "Not everywhere"
                         : gap_matters(loaded)               ? "Yes, except with a descriptor"
                                                             : "Yes";
    begin_card(out, all,
               (card){study, "Is offless as fast as Ada?", phrase_of("%s", answer), "",
                      "Each form at its worst, against GNAT’s on the CPU."});
    put_item(out, "Fixed", fixed);
    put_item(out, "Inline", held);
    put_item(out, "Descriptor", loaded);
    end_card(out);
}

static void put_targets(FILE *out, const results *all)
{
    const target_tally speed = targets_of(all, NULL, false), noise = targets_of(all, NULL, true);
    if (speed.judged == 0)
        return;
    markup(out, "<p>This run meets <b>%zu of the %zu</b> speed targets that it measured.",
           speed.met, speed.judged);
    size_t named = 0;
    for (size_t i = 0; i < all->study_count; i++) {
        const target_tally own = targets_of(all, &all->studies[i], false);
        if (own.met < own.judged)
            markup(out, "%s <a href=\"#study%zu\">%s</a>", named++ ? "," : " The misses are in", i,
                   all->studies[i].name);
    }
    markup(out, "%s", named ? "." : "");
    if (noise.judged != 0)
        markup(out, " Apart from those, %zu of %zu studies have a noise floor under 1%%.",
               noise.met, noise.judged);
    markup(out, "</p>\n");
}

void section_answers(FILE *out, const results *all)
{
    markup(out, "<div class=\"answers\">\n");
    put_single(out, all);
    put_loop(out, all);
    put_scattered(out, all);
    put_real_code(out, all);
    put_checks(out, all);
    put_layout(out, all);
    put_restrict(out, all);
    put_switches(out, all);
    put_whole_arrays(out, all);
    put_ada(out, all);
    markup(out, "</div>\n");
    put_targets(out, all);
}
