#!/bin/sh
#SBATCH --job-name=muss
#SBATCH --output=muss-%A-%a.log
#
# Plays a batch or a tournament as a job array, with one shard for each task. The same command resumes it.
# Usage: sbatch --array=0-9 array.sbatch FOLDER batch|tournament [ARGUMENT...]
# Every node needs muss on its PATH, or named by MUSS, and the working folder.
set -eu
[ $# -ge 2 ] || { echo "usage: sbatch --array=0-N $0 FOLDER batch|tournament [ARGUMENT...]" >&2; exit 2; }
folder=$1
command=$2
shift 2
count=${SLURM_ARRAY_TASK_COUNT:?start this with sbatch --array=0-N}
[ "$SLURM_ARRAY_TASK_MAX" -eq $((count - 1)) ] || { echo "error: --array must run from 0, with no gap" >&2; exit 2; }

shard=$folder/$SLURM_ARRAY_TASK_ID-of-$count
mkdir -p "$folder"
rm -f "$shard.done"
"${MUSS:-muss}" "$command" --shard "$SLURM_ARRAY_TASK_ID/$count" --out "$shard.csv" --jobs "${SLURM_CPUS_PER_TASK:-1}" "$@"
touch "$shard.done"
