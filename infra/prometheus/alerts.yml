# Every API process tells the same figures of the farm, so the rules take their maximum.
groups:
  - name: crowdfarm
    rules:
      - alert: CrowdfarmApiDown
        expr: up{job="crowdfarm"} == 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: The API cannot be scraped. It is down, or the database that checks the token is.

      - alert: CrowdfarmDependencyDown
        expr: min by (job, dependency) (crowdfarm_dependency_up{dependency=~"database|storage"}) == 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: The {{ $labels.dependency }} does not answer, so no job can finish. Run crowdfarm doctor.

      - alert: CrowdfarmQueueDown
        expr: min by (job) (crowdfarm_dependency_up{dependency="queue"}) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Redis does not answer. Work goes on, but jobs start later.

      - alert: CrowdfarmNoWorkers
        expr: >-
          max by (job) (crowdfarm_workers{state="active"}) == 0
          and max by (job) (crowdfarm_oldest_ready_job_age_seconds) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Jobs are ready, and no worker is active. See crowdfarm workers.

      - alert: CrowdfarmJobsNotTaken
        expr: >-
          max by (job) (crowdfarm_oldest_ready_job_age_seconds) > 900
          and max by (job) (crowdfarm_slots{state="free"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A job waits although slots are free. crowdfarm status says what tag, memory or version it needs.

      - alert: CrowdfarmWorkerSetAside
        expr: max by (job) (crowdfarm_workers{state="set-aside"}) > 0
        labels: { severity: warning }
        annotations:
          summary: A worker failed jobs that others finished. crowdfarm workers says which, and why.

      - alert: CrowdfarmAttemptsFailing
        expr: >-
          max by (job) (sum by (job, instance) (crowdfarm_recent_attempts{outcome=~"machine|timeout|lost"}))
          > clamp_min(0.1 * max by (job) (sum by (job, instance) (crowdfarm_recent_attempts)), 4)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over a tenth of attempts crash, time out or lose their worker.

      - alert: CrowdfarmRequestsFailing
        expr: >-
          sum by (job) (rate(crowdfarm_http_request_duration_seconds_count{status=~"5.."}[5m]))
          > 0.05 * sum by (job) (rate(crowdfarm_http_request_duration_seconds_count[5m]))
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over a twentieth of requests fail. The API's log has the causes.
