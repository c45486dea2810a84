// Reading a texture while later work goes on.
#pragma once

#include "gpu/gpu.h"

// Start from zero, and destroy `buffer` in the end.
typedef struct sn_gpu_download {
    sn_gpu_buffer* buffer; // kept from one copy to the next
    uint64_t size;         // of the copy under way; 0 for none
} sn_gpu_download;

// Records a copy of level 0, outside a pass. It is under way only if the submission then succeeds.
void sn_gpu_record_download(sn_gpu* gpu, sn_gpu_texture* texture, sn_gpu_download* download);

// The same as a submission of its own, to follow all earlier work. Not while recording.
sn_status sn_gpu_start_download(sn_gpu* gpu, sn_gpu_texture* texture, sn_gpu_download* download,
                                sn_diagnostic* error);

// Waits for that copy, but for nothing after it.
sn_status sn_gpu_finish_download(sn_gpu* gpu, sn_gpu_download* download, void* pixels, sn_diagnostic* error);
