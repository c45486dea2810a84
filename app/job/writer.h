// Turns shots into files. Each is encoded on a thread of its own while the next are drawn; they then join
// their video or sheet, and the result, in order.
#pragma once

#include "job/shot.h"

typedef struct writer writer;

sn_status writer_create(const plan* p, const char* stem, job_result* result, writer** w,
                        sn_diagnostic* error);

// Takes over the shot, whatever the outcome. It waits if all threads are busy, and may report the failure of
// an earlier shot.
sn_status writer_add(writer* w, shot* s, sn_diagnostic* error);

// Waits for all shots and frees the writer, which may be NULL. Unless `status` is SN_OK, it completes no
// video or sheet, and returns that status.
sn_status writer_finish(writer* w, sn_status status, sn_diagnostic* error);
