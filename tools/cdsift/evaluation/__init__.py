"""Judge scores against labels: metrics, figures and the report."""
