/* Private: reaching a record's fields, which C and C++ must do differently. Both headers define
 * OFFLESS_PRIV_FIELD, _GET and _SET: what record.h names, given the site of a check. `v` is a fresh
 * name. */
#ifndef OFFLESS_PRIV_FIELDS_H
#define OFFLESS_PRIV_FIELDS_H

#ifdef __cplusplus
#include "fields_cxx.h"
#else
#include "fields_c.h"
#endif

#endif
