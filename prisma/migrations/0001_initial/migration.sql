-- CreateEnum
CREATE TYPE "role" AS ENUM ('read', 'submit', 'admin');

-- CreateEnum
CREATE TYPE "run_state" AS ENUM ('queued', 'running', 'paused', 'succeeded', 'failed', 'cancelled', 'superseded');

-- CreateEnum
CREATE TYPE "job_state" AS ENUM ('waiting', 'ready', 'running', 'succeeded', 'failed', 'cancelled');

-- CreateEnum
CREATE TYPE "attempt_state" AS ENUM ('running', 'succeeded', 'failed', 'lost', 'returned', 'cancelled');

-- CreateEnum
CREATE TYPE "fault" AS ENUM ('input', 'machine', 'memory', 'timeout');

-- CreateTable
CREATE TABLE "tokens" (
    "id" TEXT NOT NULL,
    "serial" SERIAL NOT NULL,
    "hash" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" "role" NOT NULL,
    "shows" TEXT[],
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "tokens_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "audit_entries" (
    "id" TEXT NOT NULL,
    "serial" BIGSERIAL NOT NULL,
    "time" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "user" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "show" TEXT,
    "target" TEXT NOT NULL,
    "detail" TEXT NOT NULL,

    CONSTRAINT "audit_entries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "runs" (
    "id" TEXT NOT NULL,
    "serial" BIGSERIAL NOT NULL,
    "show" TEXT NOT NULL,
    "user" TEXT,
    "state" "run_state" NOT NULL,
    "priority" INTEGER NOT NULL,
    "done" INTEGER NOT NULL,
    "total" INTEGER NOT NULL,
    "failed_job" TEXT,
    "error" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "started_at" TIMESTAMPTZ(3),
    "finished_at" TIMESTAMPTZ(3),
    "succeeded_before" BOOLEAN NOT NULL DEFAULT false,
    "collected_at" TIMESTAMPTZ(3),

    CONSTRAINT "runs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "run_jobs" (
    "run_id" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "job_id" TEXT NOT NULL,
    "cached" BOOLEAN NOT NULL,
    "tag" TEXT,
    "memory_mb" INTEGER NOT NULL,
    "memory_cap_mb" INTEGER,
    "timeout_s" INTEGER,

    CONSTRAINT "run_jobs_pkey" PRIMARY KEY ("run_id","position")
);

-- CreateTable
CREATE TABLE "jobs" (
    "id" TEXT NOT NULL,
    "show" TEXT NOT NULL,
    "stage" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "params" TEXT NOT NULL,
    "priority" INTEGER,
    "run_serial" BIGINT NOT NULL DEFAULT 0,
    "position" INTEGER NOT NULL DEFAULT 0,
    "tags" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "memory_mb" INTEGER NOT NULL DEFAULT 0,
    "memory_cap_mb" INTEGER,
    "timeout_s" INTEGER,
    "state" "job_state" NOT NULL,
    "attempt" INTEGER NOT NULL DEFAULT 0,
    "faults" INTEGER NOT NULL DEFAULT 0,
    "losses" INTEGER NOT NULL DEFAULT 0,
    "outputs" TEXT,
    "error" TEXT,
    "due_at" TIMESTAMPTZ(3),
    "reserved_by" TEXT,
    "reserved_until" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "jobs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "edges" (
    "job_id" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "input_id" TEXT NOT NULL,
    "ready" BOOLEAN NOT NULL,

    CONSTRAINT "edges_pkey" PRIMARY KEY ("job_id","ready","role")
);

-- CreateTable
CREATE TABLE "attempts" (
    "job_id" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "claim_id" TEXT NOT NULL,
    "worker" TEXT NOT NULL,
    "state" "attempt_state" NOT NULL,
    "fault" "fault",
    "error" TEXT,
    "cpu_ms" INTEGER,
    "peak_memory_mb" INTEGER,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "attempts_pkey" PRIMARY KEY ("job_id","number")
);

-- CreateTable
CREATE TABLE "log_lines" (
    "job_id" TEXT NOT NULL,
    "attempt" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "time" TIMESTAMPTZ(3) NOT NULL,
    "text" TEXT NOT NULL,

    CONSTRAINT "log_lines_pkey" PRIMARY KEY ("job_id","attempt","number")
);

-- CreateTable
CREATE TABLE "shares" (
    "show" TEXT NOT NULL,
    "served_at" TIMESTAMPTZ(3),

    CONSTRAINT "shares_pkey" PRIMARY KEY ("show")
);

-- CreateTable
CREATE TABLE "workers" (
    "name" TEXT NOT NULL,
    "drained_at" TIMESTAMPTZ(3),
    "set_aside" BOOLEAN NOT NULL DEFAULT false,
    "reason" TEXT,
    "cleared_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "workers_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "worker_processes" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "slots" INTEGER NOT NULL,
    "memory_mb" INTEGER NOT NULL,
    "takes_any_size" BOOLEAN NOT NULL,
    "tags" TEXT[],
    "versions" TEXT[],
    "release" TEXT NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "alive_until" TIMESTAMPTZ(3) NOT NULL,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "worker_processes_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "assets" (
    "id" TEXT NOT NULL,
    "show" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "assets_pkey" PRIMARY KEY ("id","show")
);

-- CreateTable
CREATE TABLE "shots" (
    "id" SERIAL NOT NULL,
    "show" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "sequence" TEXT,
    "meta_terms" TEXT[],
    "uses" TEXT[],
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "approved_run_id" TEXT,

    CONSTRAINT "shots_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "revisions" (
    "shot_id" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "spec" TEXT NOT NULL,
    "resolved" TEXT,
    "sources" TEXT NOT NULL,
    "rig" TEXT,
    "rig_version" INTEGER,
    "wedge" TEXT,
    "batch_id" TEXT,
    "sequence" TEXT,
    "meta" TEXT NOT NULL,
    "meta_terms" TEXT[],
    "warnings" TEXT NOT NULL,
    "forced" TEXT[],
    "salts" TEXT NOT NULL,
    "show" TEXT NOT NULL,
    "idempotency_key" TEXT,
    "run_id" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "revisions_pkey" PRIMARY KEY ("shot_id","number")
);

-- CreateTable
CREATE TABLE "batches" (
    "id" TEXT NOT NULL,
    "serial" BIGSERIAL NOT NULL,
    "kind" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "shows" TEXT[],
    "refused" TEXT NOT NULL,
    "skipped" TEXT NOT NULL,
    "idempotency_key" TEXT,
    "request_hash" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "batches_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "entries" (
    "id" SERIAL NOT NULL,
    "kind" TEXT NOT NULL,
    "show" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "blessed" INTEGER,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "entries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "entry_versions" (
    "entry_id" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "content" TEXT NOT NULL,
    "description" TEXT,
    "user" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "entry_versions_pkey" PRIMARY KEY ("entry_id","number")
);

-- CreateIndex
CREATE UNIQUE INDEX "tokens_serial_key" ON "tokens"("serial");

-- CreateIndex
CREATE UNIQUE INDEX "tokens_hash_key" ON "tokens"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "audit_entries_serial_key" ON "audit_entries"("serial");

-- CreateIndex
CREATE INDEX "audit_entries_show_serial_idx" ON "audit_entries"("show", "serial");

-- CreateIndex
CREATE INDEX "audit_entries_target_idx" ON "audit_entries"("target");

-- CreateIndex
CREATE UNIQUE INDEX "runs_serial_key" ON "runs"("serial");

-- CreateIndex
CREATE INDEX "runs_show_serial_idx" ON "runs"("show", "serial");

-- CreateIndex
CREATE INDEX "runs_updated_at_idx" ON "runs"("updated_at");

-- CreateIndex
CREATE INDEX "runs_state_serial_idx" ON "runs"("state", "serial");

-- CreateIndex
CREATE INDEX "run_jobs_job_id_idx" ON "run_jobs"("job_id");

-- CreateIndex
CREATE INDEX "jobs_state_show_priority_run_serial_position_idx" ON "jobs"("state", "show", "priority" DESC, "run_serial", "position");

-- CreateIndex
CREATE INDEX "jobs_updated_at_idx" ON "jobs"("updated_at");

-- CreateIndex
CREATE INDEX "edges_input_id_idx" ON "edges"("input_id");

-- CreateIndex
CREATE INDEX "attempts_worker_state_finished_at_idx" ON "attempts"("worker", "state", "finished_at");

-- CreateIndex
CREATE INDEX "attempts_finished_at_idx" ON "attempts"("finished_at");

-- CreateIndex
CREATE INDEX "worker_processes_name_idx" ON "worker_processes"("name");

-- CreateIndex
CREATE UNIQUE INDEX "shots_approved_run_id_key" ON "shots"("approved_run_id");

-- CreateIndex
CREATE INDEX "shots_meta_terms_idx" ON "shots" USING GIN ("meta_terms");

-- CreateIndex
CREATE INDEX "shots_uses_idx" ON "shots" USING GIN ("uses");

-- CreateIndex
CREATE UNIQUE INDEX "shots_show_name_key" ON "shots"("show", "name");

-- CreateIndex
CREATE UNIQUE INDEX "revisions_run_id_key" ON "revisions"("run_id");

-- CreateIndex
CREATE INDEX "revisions_batch_id_idx" ON "revisions"("batch_id");

-- CreateIndex
CREATE INDEX "revisions_meta_terms_idx" ON "revisions" USING GIN ("meta_terms");

-- CreateIndex
CREATE UNIQUE INDEX "revisions_show_idempotency_key_key" ON "revisions"("show", "idempotency_key");

-- CreateIndex
CREATE UNIQUE INDEX "batches_serial_key" ON "batches"("serial");

-- CreateIndex
CREATE UNIQUE INDEX "batches_user_idempotency_key_key" ON "batches"("user", "idempotency_key");

-- CreateIndex
CREATE UNIQUE INDEX "entries_kind_name_show_key" ON "entries"("kind", "name", "show");

-- AddForeignKey
ALTER TABLE "run_jobs" ADD CONSTRAINT "run_jobs_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "run_jobs" ADD CONSTRAINT "run_jobs_job_id_fkey" FOREIGN KEY ("job_id") REFERENCES "jobs"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "attempts" ADD CONSTRAINT "attempts_job_id_fkey" FOREIGN KEY ("job_id") REFERENCES "jobs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "log_lines" ADD CONSTRAINT "log_lines_job_id_attempt_fkey" FOREIGN KEY ("job_id", "attempt") REFERENCES "attempts"("job_id", "number") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "worker_processes" ADD CONSTRAINT "worker_processes_name_fkey" FOREIGN KEY ("name") REFERENCES "workers"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "revisions" ADD CONSTRAINT "revisions_batch_id_fkey" FOREIGN KEY ("batch_id") REFERENCES "batches"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "revisions" ADD CONSTRAINT "revisions_shot_id_fkey" FOREIGN KEY ("shot_id") REFERENCES "shots"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "revisions" ADD CONSTRAINT "revisions_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "entry_versions" ADD CONSTRAINT "entry_versions_entry_id_fkey" FOREIGN KEY ("entry_id") REFERENCES "entries"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
