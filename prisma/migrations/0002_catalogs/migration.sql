-- CreateTable
CREATE TABLE "catalog_revisions" (
    "show" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "spec" TEXT NOT NULL,
    "resolved" TEXT NOT NULL,
    "characters" INTEGER NOT NULL,
    "clips" INTEGER NOT NULL,
    "warnings" TEXT NOT NULL,
    "forced" TEXT[],
    "salts" TEXT NOT NULL,
    "idempotency_key" TEXT,
    "run_id" TEXT NOT NULL,

    CONSTRAINT "catalog_revisions_pkey" PRIMARY KEY ("show","name","number")
);

-- CreateIndex
CREATE UNIQUE INDEX "catalog_revisions_run_id_key" ON "catalog_revisions"("run_id");

-- CreateIndex
CREATE UNIQUE INDEX "catalog_revisions_show_idempotency_key_key" ON "catalog_revisions"("show", "idempotency_key");

-- AddForeignKey
ALTER TABLE "catalog_revisions" ADD CONSTRAINT "catalog_revisions_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
