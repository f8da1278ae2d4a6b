# promtool test rules alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: an API that stays down, but not one that restarts
    interval: 1m
    input_series:
      - series: 'up{job="crowdfarm",instance="a"}'
        values: 1 0 1 1 0x10
    alert_rule_test:
      - { eval_time: 1m, alertname: CrowdfarmApiDown }
      - { eval_time: 5m, alertname: CrowdfarmApiDown }
      - eval_time: 8m
        alertname: CrowdfarmApiDown
        exp_alerts:
          - exp_labels: { job: crowdfarm, instance: a, severity: critical }
            exp_annotations:
              summary: The API cannot be scraped. It is down, or the database that checks the token is.

  - name: storage, but not Redis
    interval: 1m
    input_series:
      - series: 'crowdfarm_dependency_up{job="crowdfarm",instance="a",dependency="storage"}'
        values: 1x5 0x10
      - series: 'crowdfarm_dependency_up{job="crowdfarm",instance="a",dependency="queue"}'
        values: 0x15
    alert_rule_test:
      - { eval_time: 5m, alertname: CrowdfarmDependencyDown }
      - eval_time: 10m
        alertname: CrowdfarmDependencyDown
        exp_alerts:
          - exp_labels: { job: crowdfarm, dependency: storage, severity: critical }
            exp_annotations:
              summary: The storage does not answer, so no job can finish. Run crowdfarm doctor.

  - name: Redis
    interval: 1m
    input_series:
      - series: 'crowdfarm_dependency_up{job="crowdfarm",instance="a",dependency="queue"}'
        values: 0x15
    alert_rule_test:
      - { eval_time: 5m, alertname: CrowdfarmQueueDown }
      - eval_time: 11m
        alertname: CrowdfarmQueueDown
        exp_alerts:
          - exp_labels: { job: crowdfarm, severity: warning }
            exp_annotations:
              summary: Redis does not answer. Work goes on, but jobs start later.

  - name: no workers, but only when there is work
    interval: 1m
    input_series:
      - series: 'crowdfarm_workers{job="crowdfarm",instance="a",state="active"}'
        values: 0x30
      - series: 'crowdfarm_oldest_ready_job_age_seconds{job="crowdfarm",instance="a"}'
        values: 0x10 60+60x20
    alert_rule_test:
      - { eval_time: 10m, alertname: CrowdfarmNoWorkers }
      - eval_time: 20m
        alertname: CrowdfarmNoWorkers
        exp_alerts:
          - exp_labels: { job: crowdfarm, severity: critical }
            exp_annotations:
              summary: Jobs are ready, and no worker is active. See crowdfarm workers.

  - name: a job that free slots do not take, but not a long queue
    interval: 1m
    input_series:
      - series: 'crowdfarm_slots{job="crowdfarm",instance="a",state="free"}'
        values: 0x40 2x30
      - series: 'crowdfarm_oldest_ready_job_age_seconds{job="crowdfarm",instance="a"}'
        values: 0+60x70
    alert_rule_test:
      - { eval_time: 40m, alertname: CrowdfarmJobsNotTaken }
      - eval_time: 60m
        alertname: CrowdfarmJobsNotTaken
        exp_alerts:
          - exp_labels: { job: crowdfarm, severity: warning }
            exp_annotations:
              summary: A job waits although slots are free. crowdfarm status says what tag, memory or version it needs.

  - name: a worker that is set aside
    interval: 1m
    input_series:
      - series: 'crowdfarm_workers{job="crowdfarm",instance="a",state="set-aside"}'
        values: 0 0 1 1
    alert_rule_test:
      - { eval_time: 1m, alertname: CrowdfarmWorkerSetAside }
      - eval_time: 2m
        alertname: CrowdfarmWorkerSetAside
        exp_alerts:
          - exp_labels: { job: crowdfarm, severity: warning }
            exp_annotations:
              summary: A worker failed jobs that others finished. crowdfarm workers says which, and why.

  - name: many lost attempts, but not a few, nor bad input, nor a few told twice
    interval: 1m
    input_series:
      - series: 'crowdfarm_recent_attempts{job="crowdfarm",instance="a",outcome="lost"}'
        values: 3x10 9x10 9x10
      - series: 'crowdfarm_recent_attempts{job="crowdfarm",instance="b",outcome="lost"}'
        values: 3x10
      - series: 'crowdfarm_recent_attempts{job="crowdfarm",instance="a",outcome="input"}'
        values: 20x32
      - series: 'crowdfarm_recent_attempts{job="crowdfarm",instance="a",outcome="succeeded"}'
        values: 0x10 100x10 10x10
    alert_rule_test:
      - { eval_time: 10m, alertname: CrowdfarmAttemptsFailing }
      - { eval_time: 21m, alertname: CrowdfarmAttemptsFailing }
      - eval_time: 30m
        alertname: CrowdfarmAttemptsFailing
        exp_alerts:
          - exp_labels: { job: crowdfarm, severity: warning }
            exp_annotations:
              summary: Over a tenth of attempts crash, time out or lose their worker.

  - name: server errors, but not refusals
    interval: 1m
    input_series:
      - series: 'crowdfarm_http_request_duration_seconds_count{job="crowdfarm",instance="a",status="404"}'
        values: 0+100x40
      - series: 'crowdfarm_http_request_duration_seconds_count{job="crowdfarm",instance="a",status="503"}'
        values: 0+1x20 40+20x20
    alert_rule_test:
      - { eval_time: 20m, alertname: CrowdfarmRequestsFailing }
      - eval_time: 38m
        alertname: CrowdfarmRequestsFailing
        exp_alerts:
          - exp_labels: { job: crowdfarm, severity: warning }
            exp_annotations:
              summary: Over a twentieth of requests fail. The API's log has the causes.
