#!/usr/bin/env bash
# Renders a batch as a Slurm job array, one shard a task, and then merges the reports and writes the page.
#
#     examples/slurm-batch.sh SHARDS DIR INPUT... [OPTIONS OF sinew batch]
#
# Run it on the login node. Every node must see the inputs, DIR and the program, which is $SINEW or the one on
# the PATH. Change the resources below, or set sbatch's variables, such as SBATCH_PARTITION and
# SBATCH_GRES=gpu:1. CPUS_PER_TASK is 4 unless set. If tasks run out of time, run it again: only what is
# missing is done.
#
#SBATCH --job-name=sinew
#SBATCH --nodes=1
#SBATCH --time=02:00:00
set -euo pipefail

case ${1:-} in
--task)
    shards=$2 folder=$3
    shift 3
    exec "$SINEW" batch --shard "$SLURM_ARRAY_TASK_ID/$shards" --output "$folder" "$@"
    ;;
--merge)
    exec "$SINEW" batch --merge --html --output "$2"
    ;;
esac

if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: $0 SHARDS DIR INPUT... [OPTIONS OF sinew batch]" >&2
    exit 2
fi
SINEW=$(command -v "${SINEW:-sinew}") || {
    echo "$0: cannot find sinew; put it on the PATH, or set SINEW" >&2
    exit 1
}
export SINEW

array=$(sbatch --parsable --array="1-$1" --cpus-per-task="${CPUS_PER_TASK:-4}" "$0" --task "$@")
array=${array%%;*}

# After any outcome, since a shard with one bad file ends with status 1.
merge=$(sbatch --parsable --dependency="afterany:$array" "$0" --merge "$2")
echo "Job $array renders $1 shards into $2, and job ${merge%%;*} then merges their reports."
