// A contact sheet: for each clip, a strip with its name above a row of its frames.
#pragma once

#include "job/plan.h"

// Makes the sheet with its labels. Free it with sn_image_free.
sn_status sheet_create(const plan* p, sn_image* sheet, sn_diagnostic* error);

void sheet_paste(sn_image* sheet, const sn_image* picture, job_moment moment);
