// Generated from the skills' frontmatter. Change SKILL.md, not this file.
import type { ArtifactValues, Json } from 'heddle';

type Value<Type> = Type extends keyof ArtifactValues ? ArtifactValues[Type] : unknown;

declare module 'heddle' {
  interface Skills {
    airflow_dag_render: {
      params: {
        dag_id: string;
        source: {
          type: 'csv' | 'json' | 'xlsx' | 'api' | 'mcp';
          path?: string;
          sheet?: string | number;
          delimiter?: string;
          encoding?: string;
          url?: string;
          method?: 'GET' | 'POST';
          query?: Record<string, Json>;
          auth_conn_id?: string;
          timeout?: number;
          records_path?: string;
          pagination?: {
            type: 'none' | 'page' | 'offset' | 'cursor' | 'link';
            param?: string;
            start?: number;
            size_param?: string;
            size?: number;
            next_path?: string;
            max_pages?: number;
          };
          server?: string;
          tool?: string;
          arguments?: Record<string, Json>;
        };
        schedule: string;
        start_date: string;
        trino_conn_id: string;
        retries: number;
        catchup: boolean;
        tags?: string[];
        watermark_column?: string;
        watermark_param?: string;
      };
      inputs: {
        layout: Value<'json'>;
      };
      outputs: {
        code: Value<'python_source'>;
      };
    };
    dag_check: {
      params: {
        extra_imports: string[];
      };
      inputs: {
        code: Value<'python_source'>;
      };
      outputs: {};
    };
    medallion_plan: {
      params: {
        catalog: string;
        table: string;
        business_keys: string[];
        load_mode: 'merge' | 'append' | 'overwrite';
        bronze_schema: string;
        silver_schema: string;
        gold_schema: string;
        partition_column?: string;
        gold_group_by: string[];
        gold_measures: string[];
      };
      inputs: {
        schema: Value<'json'>;
      };
      outputs: {
        layout: Value<'json'>;
      };
    };
    source_inspect: {
      params: {
        source: {
          type: 'csv' | 'json' | 'xlsx' | 'api' | 'mcp';
          path?: string;
          sheet?: string | number;
          delimiter?: string;
          encoding?: string;
          url?: string;
          method?: 'GET' | 'POST';
          query?: Record<string, Json>;
          auth_conn_id?: string;
          timeout?: number;
          records_path?: string;
          pagination?: {
            type: 'none' | 'page' | 'offset' | 'cursor' | 'link';
            param?: string;
            start?: number;
            size_param?: string;
            size?: number;
            next_path?: string;
            max_pages?: number;
          };
          server?: string;
          tool?: string;
          arguments?: Record<string, Json>;
        };
        sample_rows: number;
      };
      inputs: {
        sample?: Value<'json'>;
      };
      outputs: {
        schema: Value<'json'>;
      };
    };
  }
}
