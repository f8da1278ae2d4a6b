rule_files: [alerts.yml]

scrape_configs:
  - job_name: crowdfarm
    scrape_interval: 30s
    authorization:
      # From: crowdfarm token create prometheus --role read
      credentials_file: /etc/prometheus/crowdfarm.token
    static_configs:
      # Each API process, not a load balancer in front of them.
      - targets: ["127.0.0.1:7420"]
